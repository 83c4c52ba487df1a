import numpy as np
import pytest
from scipy.stats import chi2_contingency

import verbclust_lab as vc
from tests.corpus.notation import conllu
from tests.questions.corpora import extracted

ENDINGS = {
    "double": "girl/NN/nsubj/2 {}/VBD/root/0 boy/NN/iobj/2 book/NN/obj/2",
    "to": "girl/NN/nsubj/2 {}/VBD/root/0 book/NN/obj/2 to/IN/case/5 boy/NN/obl/2",
    "passive": "book/NN/nsubj:pass/2 {}/VBN/root/0 to/IN/case/4 boy/NN/obl/2",
    "plain": "girl/NN/nsubj/2 {}/VBD/root/0 cup/NN/obj/2",
    "modifier": "{}/VBN/amod/2 book/NN/root/0",
}
DOCUMENTS = [
    {"give double": 6, "give to": 1, "send to": 4, "read plain": 9, "give modifier": 2},
    {"give double": 2, "send double": 1, "send passive": 3, "read plain": 4, "give plain": 1},
]


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    written = ""
    for number, counts in enumerate(DOCUMENTS):
        kinds = [kind.split() for kind, times in counts.items() for _ in range(times)]
        written += f"# newdoc id = d{number}\n"
        written += conllu(*(ENDINGS[ending].format(verb) for verb, ending in kinds))
    return extracted(tmp_path_factory.mktemp("association") / "a.conllu", written, language="en")


@pytest.mark.parametrize(
    ("conditions", "size"),
    [
        ({"having": ["part:PP(to)", "head:obj=book"]}, 8),
        ({"having": "part:PP(to)", "without": "form:passive"}, 5),
        ({"having": [("NP", "NP-NP"), "head:obj=book"]}, 9),
        ({"without": ["NP", "form:passive"]}, 14),
        ({"having": [], "without": []}, 31),
        ({"having": ["NP", "NP-NP"]}, 0),
    ],
)
def test_a_selection_requires_and_excludes_features(uses, conditions, size):
    assert len(uses.select(**conditions)) == size


def test_a_misspelt_feature_excludes_nothing_in_silence(uses):
    with pytest.raises(ValueError, match="Nearest: form:passive"):
        uses.select(without="form:pasive")


def test_every_features_count_is_the_number_of_its_lines(uses):
    counts = uses.feature_counts()
    assert counts["part:NP"] == 31
    assert counts.tolist() == [len(uses.select(having=name)) for name in counts.index]


def test_the_figures_are_those_of_each_verbs_table(uses):
    ranked = uses.association(frame="NP-NP")
    assert ranked.index.tolist() == ["give", "send", "read"]
    assert ranked["attracted"].tolist() == [True, False, False]
    for verb, table in {"give": [[8, 2], [1, 20]], "read": [[0, 13], [9, 9]]}.items():
        row, exact = ranked.loc[verb], chi2_contingency(table, False, "log-likelihood")
        assert [row["first"], row["second"]] == table[0]
        assert row["log_likelihood"] == pytest.approx(exact.statistic)
        assert row["expected"] == pytest.approx(exact.expected_freq[0, 0])
    give = ranked.loc["give"]
    assert give["low"] < give["log_odds"] == pytest.approx(np.log(8.5 * 20.5 / (2.5 * 1.5)))
    assert (give["first_documents"], give["first_top_share"]) == (2, 0.75)


def test_a_rare_verb_gets_no_effect_towards_a_construction_that_it_never_has(uses):
    once = uses.select(use=[*uses.select(["give", "send"]).ids, uses.select("read").ids[0]])
    read = once.association(having="form:passive").loc["read"]
    assert not read["attracted"] and np.isnan(read["log_odds"])
    assert read["low"] == -np.inf and 0 < read["high"] < np.inf
    assert uses.association(frame="NP").loc["read", "high"] == np.inf


def test_two_constructions_leave_out_the_uses_that_are_in_neither_or_in_both(uses):
    ranked = uses.association(frame="NP-NP", against={"frame": "NP-PP(to)"})
    assert ranked[["first", "second"]].T.to_dict("list") == {"give": [8, 1], "send": [1, 7]}
    assert ranked.equals(uses.association(frame="NP-NP", against=uses.select(frame="NP-PP(to)")))
    overlapping = uses.association(feature="head:obj=book", against={"having": "form:active"})
    assert overlapping.attrs == {"first": 3, "second": 14}


def test_two_groups_of_verbs_are_compared_by_their_frames(uses):
    ranked = uses.contrast(["give", "send"], "read")
    assert ranked.index.tolist() == ["NP-NP", "NP-PP(to)", "NP"]
    assert ranked.loc["NP", ["first", "second", "first_verbs"]].tolist() == [1, 13, 1]
    assert ranked.equals(uses.contrast(["give", "send"]))


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({}, "second selection has no use"),
        ({"having": ["NP", "NP-NP"]}, "first selection has no use"),
        ({"frame": "NP", "against": {"having": "part:NP"}}, "wholly within"),
        ({"frame": "NP", "against": "NP-NP"}, "against must be like"),
        ({"frame": "NP", "by": "sense"}, "no senses yet"),
    ],
)
def test_a_question_with_no_answer_is_refused(uses, conditions, message):
    with pytest.raises(ValueError, match=message):
        uses.association(**conditions)


def test_a_selection_survives_saving(tmp_path):
    written = conllu(*(ENDINGS[e].format(v) for e in ENDINGS for v in ("give", "send", "hand")))
    found = extracted(tmp_path / "a.conllu", written, out=tmp_path / "uses", language="en")
    chosen = found.select(having=[("NP", "part:PP(to)")], without="form:passive")
    vc.Analysis(chosen.verbs(), recipe="raw", chains=1).save(tmp_path / "a.vclab")
    assert vc.Analysis.open(tmp_path / "a.vclab").source.uses.ids.tolist() == chosen.ids.tolist()


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        (
            "de",
            "auf/ADP/case/2 Deck/NOUN/obl/3 regt=regen/VERB/root/0 sich/PRON/obj/3 "
            "auf~/ADP/compound:prt/3 ./P/punct/3",
            [("Deck", "auf"), ("sich", "reflexive"), ("auf", "particle")],
        ),
        ("fr", "s'~=se/PRON/expl:pv/2 endort=endormir/VERB/root/0", [("s'", "reflexive")]),
        ("en", "gave=give/VBD/root/0 up~/RP/compound:prt/1 !/P/punct/1", [("up", "particle")]),
    ],
)
def test_lines_mark_particles_and_reflexives(tmp_path, language, sentence, expected):
    found = extracted(tmp_path / "a.conllu", conllu(sentence), language=language)
    (line,) = found.lines(found.ids)
    assert [span for span in line.before + line.after if span[1]] == expected
