"""Lint and type-check every JavaScript file that js/unchecked.txt does not name. Needs Node.

Names of folders, as arguments, limit the type check to those.
"""

import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).resolve().parent / "js"
ROOT = TOOLS.parents[1]
SHARED = Path("verbclust_lab/widgets")
TYPE_CHECK = (
    "--noEmit --allowJs --noImplicitAny --noUnusedLocals --noUnusedParameters --skipLibCheck "
    "--target es2023 --module preserve"
)


def node(script: str, *arguments: object) -> int:
    command = ["node", TOOLS / "node_modules" / script, *arguments]
    return subprocess.run(list(map(str, command)), cwd=ROOT).returncode


def main() -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.js", "*.d.ts"]
    listed = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    files = [name for name in listed.splitlines() if (ROOT / name).exists()]
    unchecked = (TOOLS / "unchecked.txt").read_text("utf-8").split()
    checked = [name for name in files if name.endswith(".js") and Path(name).name not in unchecked]
    # The type checker reads every file for its names, and reports on those that ask for it.
    silent = [n for n in checked if not (ROOT / n).read_text("utf-8").startswith("// @ts-check")]
    for name in silent:
        print(f"{name}: the first line must be // @ts-check")
    lint = node("eslint/bin/eslint.js", "--config", TOOLS / "eslint.config.js", *checked)
    types = []
    # Each folder is one scope, on top of the files that every page shares.
    for folder in sorted({Path(name).parent for name in checked}):
        if not sys.argv[1:] or folder.name in sys.argv[1:]:
            scope = [name for name in files if Path(name).parent in (folder, SHARED)]
            types.append(node("typescript/bin/tsc", *TYPE_CHECK.split(), *scope))
    return int(bool(silent or lint or any(types)))


if __name__ == "__main__":
    sys.exit(main())
