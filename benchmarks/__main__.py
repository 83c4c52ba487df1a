"""``python -m benchmarks`` prints every figure of the mixture in one run."""

import subprocess
import sys

# A process each, so that one benchmark's memory does not count against the next.
for name in ("quality", "probabilities", "answers", "mixing", "sweep", "live", "peers", "scale"):
    print(f"\n===== {name} =====", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
