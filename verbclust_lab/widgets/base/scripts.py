"""Sends a widget's ES modules to the browser, with no build step.

anywidget takes one module, which has no address and so cannot import by relative path. The modules
therefore travel together, and ``loader.js`` gives each an address once they have arrived.
"""

import json
import re
from pathlib import Path

# A module's text, cut at its imports: each path stands where its quoted name stood.
Module = list[str | Path]

_BASE = Path(__file__).parent
_IMPORT = re.compile(r'^(import\b[^;"]*)"(\.\.?/[^"]+)"', re.MULTILINE)


def read_module(script: Path) -> Module:
    text, module, done = script.read_text("utf-8"), Module(), 0
    for found in _IMPORT.finditer(text):
        module += [text[done : found.end(1)], script.parent / found[2]]
        done = found.end()
    # The last line names the file in the browser's debugger and in stack traces.
    return [*module, f"{text[done:]}\n//# sourceURL=verbclust-lab/{script.name}"]


def link(entry: Module) -> tuple[str, str]:
    """Return the script and the stylesheet of a widget whose default export is ``entry``'s.

    Each imported script brings the stylesheet of its own name, if there is one beside it.
    """
    modules = _imported(entry, {}, ())
    place = {script: at for at, script in enumerate(modules)}
    sent = [
        [place[piece.resolve()] if isinstance(piece, Path) else piece for piece in module]
        for module in [*modules.values(), entry]
    ]
    sheets = [_BASE / "theme.css", *(script.with_suffix(".css") for script in modules)]
    return (
        f"{(_BASE / 'loader.js').read_text('utf-8')}export default widgetOf({json.dumps(sent)});",
        "\n".join(sheet.read_text("utf-8") for sheet in sheets if sheet.exists()),
    )


def _imported(
    module: Module, found: dict[Path, Module], importers: tuple[Path, ...]
) -> dict[Path, Module]:
    """Add all that a module needs to ``found``, each script after those that it imports."""
    for script in (piece.resolve() for piece in module if isinstance(piece, Path)):
        if script in importers:
            circle = " imports ".join(each.name for each in (*importers, script))
            raise ImportError(f"Scripts cannot import in a circle: {circle}.")
        if script not in found:
            text = read_module(script)
            _imported(text, found, (*importers, script))
            found[script] = text
    return found
