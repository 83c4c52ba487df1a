"""stored/ holds uses.txt as each version wrote it: exported as JSON, and as a .vclab keeps it."""

import json
from pathlib import Path

import numpy as np
import pytest

import verbclust_lab as vc

pytestmark = pytest.mark.slow

STORED = Path(__file__).parent / "stored"
USES = (STORED / "uses.txt").read_text("utf-8")


def fitted(version):
    return vc.Ciaula(0.8, split_verbs=version == 2).fit(USES)


def stored(version):
    kept = json.loads((STORED / f"tree-{version}.json").read_text("utf-8"))
    return kept["meta"], {name: np.array(values) for name, values in kept["arrays"].items()}


@pytest.mark.parametrize("version", [1, 2])
def test_the_export_keeps_every_field_of_its_version(version):
    earlier = json.loads((STORED / f"export-{version}.json").read_text("utf-8"))
    now = json.loads(fitted(version).to_json())
    assert (earlier.pop("version"), now["version"]) == (version, 2)
    assert {name: now[name] for name in earlier} == earlier


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_tree_opens_and_goes_on_growing(version):
    tree, more = vc.Ciaula.reopened(*stored(version)), "pay/(AGENT:HUMAN_ENTITY)"
    assert tree.partial_fit(more).to_json() == fitted(version).partial_fit(more).to_json()


@pytest.mark.parametrize(("version", "claimed"), [(1, 2), (2, 1), (1, 4)])
def test_a_tree_under_another_version_is_refused(version, claimed):
    meta, arrays = stored(version)
    with pytest.raises(ValueError, match="Upgrade" if claimed == 4 else "damaged"):
        vc.Ciaula.reopened(meta | {"version": claimed}, arrays)


def test_the_export_marks_the_classes_that_the_filters_leave():
    tree = vc.Ciaula().fit("pay/(R:T)\nowe/(R:T)\nsit/(S:U)\n" * 2)
    level = {"gamma": 1, "delta": 0.6, "topmost": True, "singletons": False}
    marked = [c["id"] for c in json.loads(tree.to_json(**level))["classes"] if c["basic_level"]]
    assert marked == [c.id for c in tree.basic_level(**level)] != []
    assert len(marked) < len(tree.basic_level(1, 0.6))
