"""Seconds to the first clusters of ``novels``, and to a full set of draws after a link.

``python -m benchmarks.live FOLDER`` takes turns with the installed copy of another release whose
Python is FOLDER/bin/python.
"""

import json
import subprocess
import sys
import tempfile

import pandas as pd

RUN = """
import json, time, verbclust_lab as vc
data = vc.load_verbs("novels")
vc.Analysis(data.select(data.verbs[:30]).to_frame()).clusters()
figures, began, cpu = {}, time.perf_counter(), time.process_time()
analysis = vc.Analysis(data)
analysis.clusters()
figures["first clusters (s)"] = time.perf_counter() - began
figures["first clusters (CPU s)"] = time.process_time() - cpu
first = analysis.posterior().diagnostics()
began, cpu = time.perf_counter(), time.process_time()
analysis.must_link("walk", "stroll")
analysis.clusters()
figures["after a link (s)"] = time.perf_counter() - began
figures["after a link (CPU s)"] = time.process_time() - cpu
posterior = analysis.posterior()
figures["draws"] = posterior.labels[:, :, 0].size
for name, found in (("first", first), ("link", posterior.diagnostics())):
    figures[f"{name}: largest R-hat"] = found.table.iloc[:, 0].max()
    figures[f"{name}: least ESS"] = found.table.iloc[:, 1].min()
    figures[f"{name}: converged"] = float(found.converged)
print(json.dumps(figures))
"""


def measure(python: str) -> dict[str, float]:
    # Outside the checkout, so that each Python imports its own copy.
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output([python, "-c", RUN], cwd=folder))


def main() -> None:
    pythons = {"this": sys.executable}
    if sys.argv[1:]:
        pythons["other"] = f"{sys.argv[1]}/bin/python"
    runs = [{"release": name, **measure(pythons[name])} for _ in range(2) for name in pythons]
    table = pd.DataFrame(runs).groupby("release").min().T
    if "other" in table:
        table["other / this"] = table["other"] / table["this"]
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
