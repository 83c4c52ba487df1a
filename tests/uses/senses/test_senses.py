import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.uses.sense_corpus import FIRMS, RACES, extracted, sentences
from verbclust_lab.uses.succession import successors, verbs_of

FIRM, RACE, OUT = "run (agency/company)", "run (contest/marathon)", "run (out)"


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    return extracted(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def sensed(uses):
    return uses.senses()


def sizes(uses, verb=None):
    return Counter(uses.select(verb).column("sense"))


def test_senses_part_by_particle_and_argument_but_not_by_alternation(uses, sensed):
    assert sizes(sensed) == {FIRM: 24, RACE: 24, OUT: 5, "eat": 24, "break": 25, "sleep": 3}
    assert "sense" not in uses.to_frame()
    assert sensed.select(sense=RACE).to_frame()["text"].str.contains("|".join(RACES)).all()


def test_each_sense_is_a_row_and_the_rows_add_up_to_the_verb(sensed):
    rows, verbs = sensed.verbs(by="sense").to_frame(), sensed.verbs().to_frame()
    assert rows.groupby(verbs_of(sensed)).sum().to_numpy().tolist() == verbs.to_numpy().tolist()
    assert rows.loc[OUT, "PRT(out)"] == 5


def test_the_order_of_the_sentences_does_not_matter(sensed, tmp_path):
    other = extracted(tmp_path, sentences()[::-1]).senses().to_frame()
    assert other["sense"].tolist()[::-1] == sensed.to_frame()["sense"].tolist()


def test_a_particle_in_the_verbs_name_makes_no_sense_of_its_own(uses):
    assert sizes(uses.reframe(particles="lemma").senses(), "run out") == {"run out": 5}


def test_a_participle_follows_the_uses_that_it_resembles(tmp_path):
    participle = "a/DT/det/3 run/VBN/amod/3 race/NN/root/0"
    found = extracted(tmp_path, [*sentences(), participle]).senses()
    assert found.select(feature="form:attributive-passive").to_frame()["sense"].tolist() == [RACE]


def test_merging_renaming_and_moving(sensed):
    use = int(sensed.select(sense=OUT).to_frame()["use"].iloc[0])
    steps = [
        ["merge", RACE, FIRM],
        ["rename", FIRM, " manage, <b> "],
        ["move", use, "run (manage <b>)"],
    ]
    after = sensed.senses(corrections=json.loads(json.dumps(steps)))
    assert sizes(after, "run") == {"run (manage <b>)": 49, OUT: 4}
    assert successors(sensed, after) == {RACE: "run (manage <b>)", FIRM: "run (manage <b>)"}
    assert sizes(sensed, "run") == {FIRM: 24, RACE: 24, OUT: 5}


def test_a_split_undoes_a_merge_and_names_both_halves_of_a_whole_verb(uses, sensed):
    after = uses.senses(corrections=[["merge", RACE, FIRM], ["split", FIRM], ["split", "eat"]])
    parts = after.select("run").to_frame().groupby("sense")["text"]
    assert sorted(parts.agg(lambda t: t.str.contains("|".join(FIRMS)).mean())) == [0, 0, 1]
    assert sizes(after, "eat") == {"eat (bread/cake)": 16, "eat (intransitive)": 8}
    assert successors(sensed, after)["eat"] == "eat (bread/cake)"


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        (["merge", "eat", OUT], "not a sense of “eat”"),
        (["merge", OUT, OUT], "another sense"),
        (["split", "run (ou)"], r"run \(out\)"),
        (["rename", FIRM, "out"], "already"),
        (["rename", FIRM, " , "], "1 to 60"),
        (["move", 10_000, OUT], "no use 10000"),
        (["finished"], "must be a list of"),
        ("merge", "must be a list of"),
    ],
)
def test_a_correction_that_does_not_apply_says_why(sensed, correction, message):
    with pytest.raises(ValueError, match=message):
        sensed.senses(corrections=[correction])


@pytest.mark.slow
@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.sampled_from(["merge", "split", "rename", "move"]), *[st.integers(0, 52)] * 2),
        min_size=3,
        max_size=5,
    )
)
def test_any_corrections_leave_each_use_in_one_sense_of_its_verb(sensed, choices):
    now, applied = sensed, []
    for action, first, second in choices:
        names = sorted(sizes(now, "run"))
        one, two = names[first % len(names)], names[second % len(names)]
        given = {"merge": [one, two], "split": [one], "rename": [one, f"n{second}"]}
        correction = [action, *given.get(action, [first + 1, two])]
        try:
            now = now.senses(corrections=[correction])
        except ValueError:
            continue
        applied.append(correction)
    table = now.to_frame()
    assert (table["sense"].map(verbs_of(now)) == table["verb"]).all()
    assert set(now._selected.senses.categories) == set(table["sense"])
    assert sensed.senses(corrections=applied).to_frame().equals(table)
