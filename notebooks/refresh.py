"""Run the notebooks and save their outputs, with no widget state and no timings."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from verbclust_lab.io.files.writer import write_atomically

MAX_BYTES = 550_000
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def refresh(path: Path) -> int:
    """Run one notebook from a fresh kernel, and return its size. A failed run changes nothing."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    client.execute(cwd=str(path.parent))
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            # With its state gone, a widget's view would open as "model not found".
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return write_atomically(path, nbformat.writes(notebook) + "\n").stat().st_size


def main() -> None:
    paths = list(map(Path, sys.argv[1:])) or sorted(Path(__file__).parent.glob("*.ipynb"))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VERBCLUST_AUTOSAVE"] = scratch
        for path in paths:
            size = refresh(path)
            print(f"{path.name}: {size / 1000:.0f} kB")
            if size > MAX_BYTES:
                sys.exit(f"{path.name} is past the limit of {MAX_BYTES // 1000} kB.")


if __name__ == "__main__":
    main()
