"""Lint and type-check every JavaScript file that js/unchecked.txt does not name. Needs Node."""

import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).resolve().parent / "js"
ROOT = TOOLS.parents[1]
TYPE_CHECK = (
    "--noEmit --allowJs --noImplicitAny --noUnusedLocals --noUnusedParameters --skipLibCheck "
    "--target es2024 --module preserve"
)


def node(script: str, *arguments: object) -> int:
    command = ["node", TOOLS / "node_modules" / script, *arguments]
    return subprocess.run(list(map(str, command)), cwd=ROOT).returncode


def main() -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.js"]
    listed = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    unchecked = (TOOLS / "unchecked.txt").read_text("utf-8").split()
    checked = [
        n for n in listed.splitlines() if (ROOT / n).exists() and Path(n).name not in unchecked
    ]
    # The type checker follows every import, and reports only on the files that ask for it.
    silent = [n for n in checked if not (ROOT / n).read_text("utf-8").startswith("// @ts-check")]
    for name in silent:
        print(f"{name}: the first line must be // @ts-check")
    lint = node("eslint/bin/eslint.js", "--config", TOOLS / "eslint.config.js", *checked)
    types = node("typescript/bin/tsc", *TYPE_CHECK.split(), *checked)
    return int(bool(silent or lint or types))


if __name__ == "__main__":
    sys.exit(main())
