import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbclust_lab.uses.frames.codings import Coding, Part, read_coding
from verbclust_lab.uses.frames.framing import Framing, framed


def named(uses, **choices):
    verbs, frames = framed(*zip(*uses, strict=True), Framing(**choices))
    return [f"{verb} {frame}" for verb, frame in zip(verbs, frames, strict=True)]


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, "abgeben NP-NP(Dat)-PP(an+Acc)"),
        ({"particles": "frame"}, "geben PRT(ab)-NP-NP(Dat)-PP(an+Acc)"),
        ({"obliques": "all"}, "abgeben NP-NP(Dat)-PP(an+Acc)-PP(seit+Dat)"),
        ({"obliques": "none"}, "abgeben NP-NP(Dat)"),
        ({"case": False}, "abgeben NP-NP-PP(an)"),
        ({"pool": 2}, "abgeben OTHER"),
    ],
)
def test_each_choice(choices, expected):
    coding = "de|obl:seit:Dat:adjunct|iobj::Dat|obj|obl:an:Acc|prt:ab"
    assert named([("geben", coding)], **choices) == [expected]


def test_english_keeps_its_particles_in_the_frame_unless_asked():
    uses = [("give", "en|obj|prt:up"), ("set", "en|prt:up"), ("upset", "en|obj")]
    assert named(uses) == ["give PRT(up)-NP", "set PRT(up)", "upset NP"]
    assert named(uses, particles="lemma") == ["give up NP", "set up INTRANS", "upset NP"]


@pytest.mark.parametrize("particles", ["lemma", "frame"])
@pytest.mark.parametrize(
    ("language", "apart", "particle", "joined"),
    [
        ("de", "hören", "auf", "aufhören"),
        ("nl", "op_houden", "op", "op_houden"),
        ("xx", "néz", "meg", "meg+néz"),
    ],
)
def test_a_separable_verb_is_one_in_either_order(particles, language, apart, particle, joined):
    first, second = named(
        [(apart, f"{language}|prt:{particle}"), (joined, language)], particles=particles
    )
    assert first == second and particle in first


def test_arguments_are_told_from_adjuncts_by_their_association_with_the_verb():
    uses = [("warten", "de|obl:auf:Acc|obl:in:Dat")] + [("warten", "de|obl:auf:Acc")] * 4
    for verb in "abcdefgh":
        uses += [(verb, "de|obl:in:Dat"), *[(verb, "de|obj")] * 4]
    frames = {use.split()[1] for use in named(uses, obliques="arguments")}
    assert frames == {"PP(auf+Acc)", "INTRANS", "NP"}
    assert "a PP(in+Dat)" in named(uses)


def test_a_phrase_with_no_case_is_judged_with_those_in_its_usual_one():
    uses = [("gehen", "de|obl:zu"), *[("gehen", "de|obl:zu:Dat")] * 4]
    uses += [("gehen", f"de|obl:in:{case}") for case in ("", "Acc", "Dat")]
    frames = named(uses, obliques="arguments")
    assert (frames[0], frames[5], named(uses)[0]) == (
        "gehen PP(zu+Dat)",
        "gehen PP(in)",
        "gehen PP(zu)",
    )


def test_a_treebank_that_marks_its_arguments_is_believed():
    uses = [("myslet", "cs|obl:na:Acc:argument|obl:v:Loc"), ("dosáhnout", "cs|obl::Gen:argument")]
    assert named(uses, obliques="arguments") == ["myslet PP(na+Acc)", "dosáhnout NP(Gen)"]


CODINGS = ["de|obj", "de|obl:in:Dat", "de|obl:in", "it|obl:in", "it|obl:a::argument|obl:in", "de"]


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from(CODINGS)), min_size=1))
def test_by_default_a_frame_depends_on_its_own_use_alone(uses):
    assert named(uses * 40, pool=1)[: len(uses)] == [named([use])[0] for use in uses]


def test_pooling_keeps_a_particle():
    codings = ["de|obj", "de|obj|prt:ab", "de|comp:S|prt:auf", "de|obl:an|prt:zu", "de|obl:in"]
    assert named([("a", coding) for coding in codings], pool=2, particles="frame") == [
        "a NP",
        "a PRT(ab)-NP",
        "a PRT(auf)-OTHER",
        "a PRT(zu)-PP(*)",
        "a PP(*)",
    ]


def test_a_row_may_stand_for_several_uses():
    frames = framed(["a", "a"], ["en|obj", "en"], Framing(pool=2), counts=[2, 1])[1]
    assert list(frames) == ["NP", "OTHER"]


def test_rare_frames_are_pooled_by_their_shape_first():
    uses = [("a", coding) for coding in ("en|obj", "en|obj", "en|obl:at", "en|obl:on", "en|comp:S")]
    assert named(uses, pool=2) == ["a NP", "a NP", "a PP(*)", "a PP(*)", "a OTHER"]


@pytest.mark.parametrize(
    "choice",
    [{"particles": "verb"}, {"obliques": True}, {"case": "no"}, {"pool": 0}, {"pool": 1.5}],
)
def test_a_bad_choice_is_named(choice):
    with pytest.raises(ValueError, match=next(iter(choice))):
        Framing(**choice)


@given(st.text("a|: é¦", max_size=5), st.sampled_from(["", "Dat"]))
def test_no_word_can_break_a_coding(word, case):
    (part,) = read_coding(str(Coding("de", (Part("obl", word, case),)))).parts
    assert (part.kind, len(part.word), part.case) == ("obl", len(word), case)
