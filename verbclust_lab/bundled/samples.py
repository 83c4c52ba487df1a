"""The samples of uses that ship with the package. data/README.md says how they were drawn."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from verbclust_lab.bundled.tables import INSTANCE_SETS, VERB_SETS, check_name, load_classes
from verbclust_lab.uses.folder import read_files
from verbclust_lab.uses.senses import sense_bundle
from verbclust_lab.uses.table import Uses


def load_uses(name: str = "novels") -> Uses:
    """Load a sample of the uses in "novels", "levin17", "legal" or "commercial".

    Each use has its frame, its head words and its work's title, but not its sentence. Counts from
    a sample are not those of ``load_verbs``, which come from the whole corpus.
    """
    check_name(name, (*VERB_SETS, *INSTANCE_SETS))
    return _loaded(name)


@cache
def _loaded(name: str) -> Uses:
    if name == "levin17":
        return _loaded("novels").select(list(load_classes(name).index.unique()))
    folder = files("verbclust_lab.data").joinpath(f"{name}_uses")
    uses = read_files(f"the bundled {name}", lambda file: folder.joinpath(file).read_bytes())
    return uses._with(vectors=sense_bundle.vectors(uses._store))
