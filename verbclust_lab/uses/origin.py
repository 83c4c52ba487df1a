"""Where uses came from: enough to find them again, and to show the Python that makes them."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.folder import read_uses, versions
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData

Origin = dict[str, Any]
_STEPS = ("select", "reframe", "encode", "senses")


def call_of(extract: Callable[..., Any], paths: Any, out: Any, options: dict[str, Any]) -> Origin:
    """Write down a call to ``extract`` in plain values, without its defaults."""
    defaults = inspect.signature(extract).parameters
    plain = {name: _plain(value) for name, value in ({"out": out} | options).items()}
    changed = {name: value for name, value in plain.items() if value != defaults[name].default}
    return {"paths": _plain(paths), "options": changed}


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        table = value if value.index.dtype.kind in "iu" else value.reset_index()
        cells = table.astype(object).map(str, na_action="ignore").fillna("")
        return {"table": {str(name): column.tolist() for name, column in cells.items()}}
    if isinstance(value, Mapping):
        return {"mapping": {str(key): str(cell) for key, cell in value.items()}}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int):
        return value
    return str(getattr(value, "name", value))


def origin_of(source: VerbData | Uses) -> Origin | None:
    """Describe uses, or the table that was counted from them, in values that JSON can hold."""
    uses = source if isinstance(source, Uses) else source._uses
    # A bundled table is found by its own name, and loads its uses only when they are wanted.
    if not isinstance(uses, Uses):
        return None
    first = uses._store if uses._first is None else uses._first
    steps = [
        [method, {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in keywords.items()}]
        for method, keywords in uses._steps
    ]
    origin = {**first.source, "name": first.name, "fingerprint": first.fingerprint, "steps": steps}
    return origin if isinstance(source, Uses) else origin | _counting(source, uses)


def _counting(data: VerbData, uses: Uses) -> Origin:
    """Find the call to ``verbs``, and any to ``select`` after it, that gives the table's rows."""
    whole = uses._store.uses["verb"].cat.categories
    by = "verb" if not uses.has_senses or pd.Index(data.verbs).isin(whole).all() else "sense"
    labels = uses._selected.labels(by)
    counted = np.bincount(labels.codes[uses._rows], minlength=len(labels.categories))
    sizes = pd.Series(counted, labels.categories).loc[lambda sizes: sizes > 0]
    least = int(sizes.reindex(data.verbs, fill_value=1).min())
    left_out = sizes[sizes < least]
    # Of the thresholds that give these rows, the roundest is the likeliest to have been typed.
    lowest = int(left_out.max()) + 1 if len(left_out) else 1
    rounded = (-(-lowest // step) * step for step in (100, 50, 10, 5, 1))
    min_count = next(count for count in rounded if count <= least) if lowest > 1 else 1
    keywords = {"min_count": min_count} if min_count > 1 else {}
    origin: Origin = {"verbs": keywords | ({"by": by} if by == "sense" else {})}
    if sorted(sizes.index[sizes >= min_count]) != data.verbs:
        origin["kept"] = list(data.verbs)
    if len(families := list(data.families())) == 1:
        origin["family"] = families[0]
    return origin


def find_uses(origin: Origin, near: str | os.PathLike[str] | None = None) -> Uses:
    """Reopen the uses that an origin describes, or raise an error that says where it looked.

    ``near`` is the folder of the file that held the origin: the two may have moved together.
    """
    if "bundled" in origin:
        from verbclust_lab.bundled.tables import load_uses

        uses = load_uses(origin["bundled"])
        if uses._store.fingerprint != origin["fingerprint"]:
            raise ValueError(f"The sample of {origin['bundled']} has changed since this was saved.")
        return _replayed(uses, origin)
    if "folder" not in origin:
        raise ValueError(
            f"The uses of {origin['name']} were never written to a folder, so there is nowhere "
            "to look for them. Give extract a folder as out to keep them."
        )
    looked = []
    for folder in dict.fromkeys(v for place in _places(origin, near) for v in versions(place)):
        try:
            uses = read_uses(folder)
        except ValueError:
            looked.append(f"{folder}{' (unreadable)' if folder.exists() else ''}")
            continue
        if uses._store.fingerprint == origin["fingerprint"]:
            return _replayed(uses, origin)
        looked.append(f"{folder} (holds another extraction)")
    raise ValueError(f"The uses of {origin['name']} were not found. Looked in {'; '.join(looked)}.")


def _places(origin: Origin, near: str | os.PathLike[str] | None) -> Iterator[Path]:
    yield Path(origin["folder"])
    # This kind of path splits at both kinds of slash, so a file from another system is followed.
    parts = PureWindowsPath(origin["folder"]).parts[1:]
    for base in [*([] if near is None else [Path(near).resolve()]), Path.cwd()]:
        yield base.joinpath(*parts[-1:])
        others = [base, base.parent.joinpath(*parts[-1:])]
        others += [base.joinpath(*parts[-depth:]) for depth in (2, 3)]
        yield from (folder for folder in others if (folder / "uses.parquet").exists())


def _replayed(uses: Uses, origin: Origin) -> Uses:
    for method, keywords in origin["steps"]:
        if method not in _STEPS:
            raise ValueError(f"The uses were made by an unknown step, {method!r}.")
        if method == "encode" and not any(step == "senses" for step, _ in origin["steps"]):
            # The table holds its own vectors, and lines need none.
            uses = uses._after(method, keywords, uses._selected)
        else:
            uses = getattr(uses, method)(**keywords)
    return uses


def python_for(origin: Origin) -> list[str]:
    """Write the lines that define ``uses``, and ``data`` if the origin is a table's."""
    if "bundled" in origin:
        lines = [f"uses = vc.load_uses({origin['bundled']!r})"]
    else:
        lines = [f"uses = vc.extract({origin['paths']!r}{_keywords(origin['options'], ', ')}).uses"]
        if "pd.DataFrame(" in lines[0]:
            lines.insert(0, "import pandas as pd")
        if "folder" in origin:
            lines.append(f"# Or, with no new reading: uses = vc.read_uses({origin['folder']!r})")
    for method, keywords in origin["steps"]:
        if method in _STEPS:
            lines.append(f"uses = uses.{method}({_keywords(keywords)})")
    if "verbs" in origin:
        chosen = {"verbs": origin.get("kept"), "family": origin.get("family")}
        chosen = {name: value for name, value in chosen.items() if value}
        then = f".select({_keywords(chosen)})" if chosen else ""
        lines.append(f"data = uses.verbs({_keywords(origin['verbs'])}){then}")
    return lines


def _keywords(keywords: Mapping[str, Any], before: str = "") -> str:
    written = [
        f"{name}={_literal(value)}" for name, value in keywords.items() if name.isidentifier()
    ]
    return before + ", ".join(written) if written else ""


def _literal(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("table"), dict):
        return f"pd.DataFrame({value['table']!r})"
    if isinstance(value, dict) and isinstance(value.get("mapping"), dict):
        return repr(value["mapping"])
    return repr(value)
