import pytest

from verbclust_lab.steps.places import portable, recall, remember
from verbclust_lab.steps.record import Step, from_json, shareable
from verbclust_lab.steps.titles import title, told_apart


def test_a_path_is_kept_as_typed_or_loses_the_folders_above_the_working_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = ["../a.txt", "~/a.txt", f"{tmp_path}/texts/a.txt", "/far/a.txt", r"C:\Users\ann\a.txt"]
    assert list(map(portable, paths)) == ["../a.txt", "~/a.txt", "texts/a.txt", "a.txt", "a.txt"]
    assert recall(remember(tmp_path)) == tmp_path.resolve() and recall("../places") is None


def test_notes_lose_their_paths_and_what_they_quote_of_the_metadata():
    notes = ["Skipped '/home/ann/a.pdf', 'sub/b.pdf'.", "The metadata leave out 1 document: 'Ann'."]
    assert shareable(notes) == [
        "Skipped 'a.pdf', 'sub/b.pdf'.",
        "The metadata leave out 1 document.",
    ]


@pytest.mark.parametrize("stored", [[], [["system", {}, {}]], [["select", "verb", {}]]])
def test_stored_steps_are_checked(stored):
    with pytest.raises(ValueError):
        from_json(stored)


def test_a_version_is_named_by_what_its_steps_come_to():
    steps = (
        Step("extract", {"paths": "ewt", "encode": True, "pool": 5}),
        Step("select", {"metadata": {"genre": ["reviews"]}, "verb": ["a", "b", "c"]}),
        Step("reframe", {"obliques": "none", "case": False}),
        Step("reframe", {"pool": None}),
    )
    assert (
        title("ewt", steps) == "ewt · encoded · 3 verbs · genre reviews · obliques none · no case"
    )


def test_details_are_added_only_where_they_tell_versions_apart():
    versions = [["a", "x", "1"], ["a", "x", "2"], ["b", "y", "1"], ["a", "x", "2"]]
    assert told_apart(versions) == ["a · 1", "a · 2", "b", "a · 2 · version 2"]


def test_a_title_counts_only_the_verbs_that_are_left():
    chosen = [Step("select", {"verb": list("abcdefgh")[:n], "having": [f"f{n}"]}) for n in (8, 3)]
    assert title("a", (*chosen, Step("verbs"))) == "a · 3 verbs · having f8 · having f3"
    counted = (Step("select", {"verb": list("abc")}), Step("verbs", {"min_count": 5}))
    assert title("a", counted) == "a · up to 3 verbs"
    assert title("a", (*counted, Step("subset", {"verbs": ["a"]}))) == "a · 1 verb"
