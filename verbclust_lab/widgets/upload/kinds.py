"""The files that each screen takes, and how what they hold is summed up."""

from typing import Any

import pandas as pd

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.clustering.run import refuse_oversize
from verbclust_lab.io.classes.exported import links_table
from verbclust_lab.io.classes.gold import read_gold
from verbclust_lab.io.classes.gold_lines import LAYOUTS
from verbclust_lab.io.classes.links import read_links
from verbclust_lab.io.counts.roles import SHAPES
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.instances import read_instances
from verbclust_lab.uses.verb_tables import read_verbs
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.upload.panel import Upload
from verbclust_lab.widgets.upload.slot import PREVIEW_ROWS, Reading, Slot
from verbclust_lab.wording import plural

HINTS = {
    "counts": "Verbs by frames, or a list of occurrences (CSV, TSV, text, xlsx, VALEX), "
    "or a saved analysis",
    "vectors": "Optional: a verb and any numbers, used beside the counts",
    "gold": "Optional: verb and class, an outline of classes, or VerbNet XML",
    "links": "Optional: verb, verb, and must or cannot. They add to those you have made",
}


class VerbUpload(Upload):
    """Take a table of verbs, and ratings, gold classes or links for it or for the one on the page.

    The first slot also takes a saved analysis. Only the workbench can host this.
    """

    def __init__(self) -> None:
        shapes: dict[str, Any] = {"layout": SHAPES, "decimal": ".,"}
        filling = {"fill_down": [True, False]}
        slots: dict[str, Any] = {
            "counts": ("Counts", self._read_counts, {"numbers": (), **shapes, **filling}),
            "vectors": ("Ratings or embeddings", self._read_vectors, shapes),
            "gold": ("Gold classes", self._read_gold, {"layout": LAYOUTS, **filling}),
            "links": ("Links", self._read_links, {"kind": ["must", "cannot"]}),
        }
        super().__init__({key: Slot(HINTS[key], *slot) for key, slot in slots.items()})

    def _read_counts(self, file: File, **options: Any) -> Reading:
        if file.name.lower().endswith(".vclab"):
            analysis = Analysis.open(file)
            name = analysis.data.name
            sizes = plural(len(analysis.data), "verb"), plural(len(analysis.constraints), "link")
            return Reading(analysis, f"A saved analysis of {name}: {', '.join(sizes)}")
        data = read_verbs(file, **options)
        refuse_oversize(data, draws=0)
        return Reading(data, _sizes(data), data.notes)

    def _table(self, *slots: str, as_shown: bool = False) -> VerbData:
        """Return the table as these slots leave it, or else the page's, as given or as shown."""
        data = next((value for value in map(self._value, slots) if value is not None), None)
        if isinstance(data, Analysis):
            raise ValueError("A saved analysis brings its own classes and links: remove this file.")
        if data is not None:
            return data
        return self.page.analysis.source if as_shown else self.page.analysis.source.given

    def _read_vectors(self, file: File, **options: Any) -> Reading:
        counts = self._table("counts")
        signed = read_verbs(file, signed=True, **options)
        try:
            data = read_verbs(counts, vectors=signed)
        except ValueError:
            if self._slots["counts"].file:
                raise
            alone = f"They lack some verbs of {counts.name}, so they will be clustered alone."
            return Reading(signed, _sizes(signed), [*signed.notes, alone])
        notes = data.notes[len(counts.notes) :]
        return Reading(data, f"{_sizes(signed)}, beside {counts.name}", notes)

    def _read_gold(self, file: File, **options: Any) -> Reading:
        counts, shown = (self._table("vectors", "counts", as_shown=rows) for rows in (False, True))
        gold = read_gold(file, verbs=[*counts.verbs, *shown.verbs], **options)
        # Classes of senses belong to the rows of senses. Classes of verbs serve both kinds of row.
        counts = shown if gold.keys() & {*shown.verbs}.difference(counts.verbs) else counts
        data = read_verbs(counts, gold=gold)
        rows = [[verb, ", ".join(names)] for verb, names in data.classes.items()]
        classes = len({names[0] for names in data.classes.values()})
        summary = f"{plural(classes, 'class')} over {plural(len(rows), 'verb')}"
        listing = [["verb", "class"], *rows[:PREVIEW_ROWS]]
        return Reading(data, summary, data.notes[len(counts.notes) :], listing)

    def _read_links(self, file: File, **options: Any) -> Reading:
        verbs = self._table("vectors", "counts", as_shown=True).verbs
        links = read_links(file, verbs=verbs, **options)
        sizes = [plural(len(links.must), "must-link"), plural(len(links.cannot), "cannot-link")]
        sizes += [plural(len(links.locked), "locked class")] * bool(links.locked)
        return Reading(links, ", ".join(sizes), listing=_head(links_table(links)))

    def _deliver(self) -> str | None:
        tables = map(self._value, ("gold", "vectors", "counts"))
        data, links = next((t for t in tables if t is not None), None), self._value("links")
        if isinstance(data, Analysis):
            self.page.attach(data)
        else:
            self.page.take_table(data, links)
        return None if links is None else f"Added the file's {plural(len(links), 'link')}."


class InstanceUpload(Upload):
    """Take uses of verbs for CIAULA."""

    button = "Upload"

    def __init__(self) -> None:
        hint = "A table of instance, verb, role and type, or lines like sell/(OBJECT:GOODS)"
        super().__init__({"instances": Slot(hint, "Instances", _read_instances, {})})

    def _deliver(self) -> None:
        self.page.take_instances(*self._value("instances"))


def _read_instances(file: File, **options: Any) -> Reading:
    table = read_instances(file, **options)
    kinds = ("instance", "verb", "role", "type")
    sizes = [plural(len(set(table[kind]) - {""}), kind) for kind in kinds]
    summary = f"{plural(len(table), 'row')}: {', '.join(sizes)}"
    return Reading((table, file.name), summary, table.attrs.get("notes", ()), _head(table))


def _sizes(data: VerbData) -> str:
    held = []
    if data.features:
        total = f"{data.counts.sum():,.2f}".removesuffix(".00")
        relative = " of relative frequencies" * data.relative
        held.append(f"{plural(len(data.features), 'feature')}{relative}, adding up to {total}")
    if (vectors := data.vectors) is not None:
        low, high = vectors.min(axis=None), vectors.max(axis=None)
        held.append(f"{plural(vectors.shape[1], 'value')} from {low:.3g} to {high:.3g}")
    return f"{plural(len(data), 'verb')} by {', and '.join(held)}"


def _head(table: pd.DataFrame) -> list[list[str]]:
    rows = table.head(PREVIEW_ROWS).astype(object).fillna("").to_numpy().tolist()
    return [list(map(str, row)) for row in (table.columns, *rows)]
