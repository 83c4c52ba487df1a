import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.notation import conllu
from tests.questions.corpora import extracted, text
from verbclust_lab.uses.constructions.alternations import shared_alternations
from verbclust_lab.uses.constructions.variants import definitions

GIRL = "girl/NN/nsubj/2 {}/VBD/root/0 "
# A verb for each built-in alternation, and its two variants.
SHOWN = {
    "dative": ("give", "boy/NN/iobj/2 book/NN/obj/2", "book/NN/obj/2 to/IN/case/5 boy/NN/obl/2"),
    "benefactive": (
        "bake",
        "boy/NN/iobj/2 pie/NN/obj/2",
        "pie/NN/obj/2 for/IN/case/5 boy/NN/obl/2",
    ),
    "conative": ("kick", "door/NN/obj/2", "at/IN/case/4 door/NN/obl/2"),
    "locative": (
        "load",
        "hay/NN/obj/2 onto/IN/case/5 cart/NN/obl/2",
        "cart/NN/obj/2 with/IN/case/5 hay/NN/obl/2",
    ),
    "reciprocal": ("meet", "boy/NN/obj/2", "boy/NN/conj/1"),
}
LOVE = "girl/NN/nsubj/2 loved=love/VBD/root/0"
UNSAID = {
    "extracted": "man/NN/root/0 she/PRP/nsubj/3 said=say/VBD/acl:relcl/1 she/PRP/nsubj/5 "
    "loved=love/VBD/ccomp/3",
    "compared": "more/JJ/root/0 than/IN/mark/4 she/PRP/nsubj/4 loved=love/VBD/advcl/1",
    "raised": "she/PRP/nsubj/2 easy/JJ/root/0 to/TO/mark/4 love/VB/xcomp/2",
    "passive": "girl/NN/nsubj:pass/3 was=be/VBD/aux:pass/3 loved=love/VBN/root/0",
    "a clause": LOVE + " he/PRP/nsubj/4 came=come/VBD/ccomp/2",
}
OWN = "name,variant,frames,shared\nmine,plain,NP,obj\nmine,with at,PP(*),at\n"


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    sentences = [GIRL.format(verb) + end for verb, *ends in SHOWN.values() for end in ends]
    written = text(10) + conllu(*sentences * 8)
    written += text(10, 1, {"break": 0.5}).replace("break", "crack")
    return extracted(tmp_path_factory.mktemp("alternations") / "a.conllu", written)


@pytest.mark.parametrize("name", SHOWN)
def test_each_alternation_finds_its_verb_alone(uses, name):
    ranked = uses.alternation(name)
    assert ranked[["first", "second"]].to_dict("index") == {
        SHOWN[name][0]: {"first": 8, "second": 8}
    }


def test_the_same_nouns_tell_break_from_eat(uses):
    causative, unspecified = uses.alternation("causative"), uses.alternation("Unspecified-object")
    assert set(causative.index) == {"break", "crack"}
    assert "break" not in unspecified.index and unspecified.index[0] in ("eat", "read")
    row = causative.loc["break"]
    assert row["low"] < row["score"] < row["high"] and sorted(row["nouns"]) == ["cup", "glass"]
    assert row["first_line"].startswith("boy break the") and row["second_line"].endswith("break")


def test_other_nouns_and_fewer_uses_are_less_evidence(tmp_path):
    def verb(name, subject, times):
        pair = [GIRL.format(name) + "cup/NN/obj/2", f"{subject}/NN/nsubj/2 {name}/VBD/root/0"]
        return conllu(*pair * times)

    written = verb("same", "cup", 20) + verb("other", "idea", 20) + verb("rare", "cup", 1)
    ranked = extracted(tmp_path / "a.conllu", written, language="en").alternation("causative")
    assert ranked.index.tolist() == ["same", "rare", "other"]
    assert ranked["alternates"].tolist() == [True, False, False]


def test_a_participle_parsed_as_a_past_tense_is_no_intransitive_variant(tmp_path):
    moored = "boat/NN/nsubj/2 moor/VBD/root/0 to/IN/case/4 bank/NN/obl/2"
    written = conllu(*[GIRL.format("moor") + "boat/NN/obj/2", moored] * 20)
    assert extracted(tmp_path / "a.conllu", written, language="en").alternation("causative").empty


def test_an_object_that_stands_elsewhere_is_not_omitted(tmp_path):
    written = conllu(LOVE + " book/NN/obj/2", LOVE, *UNSAID.values())
    uses = extracted(tmp_path / "a.conllu", written, language="en")
    assert uses.alternation("unspecified object").loc["love", "second"] == 1


def test_a_verb_that_takes_clauses_does_not_omit_an_object(tmp_path):
    plain = [LOVE + " book/NN/obj/2", LOVE] * 30
    for clauses, expected in ((0, True), (30, False)):
        written = conllu(*plain, *[UNSAID["a clause"]] * clauses)
        uses = extracted(tmp_path / "a.conllu", written, language="en")
        assert uses.alternation("unspecified object")["alternates"].tolist() == [expected]


def test_the_lines_are_plain_cases(tmp_path):
    door = "the/DT/det/2 door/NN/nsubj/3 open/VBD/root/0"
    others = [GIRL.format("open") + "fire/NN/obj/2", "fire/NN/nsubj/2 open/VBG/root/0"] * 3
    written = conllu(*others, GIRL.format("open") + "the/DT/det/4 door/NN/obj/2", door)
    ranked = extracted(tmp_path / "a.conllu", written, language="en").alternation("causative")
    assert ranked.loc["open", ["first_line", "second_line"]].tolist() == [
        "girl open the door",
        "the door open",
    ]


@pytest.mark.slow
def test_in_the_novels_break_alternates_love_needs_its_object_and_one_badge_is_earned():
    novels = vc.load_uses("novels")
    alternates = novels.alternation("unspecified object")["alternates"]
    assert alternates[["eat", "love", "hate"]].tolist() == [True, False, False]
    assert list(novels.alternating()) == ["causative"]
    alternates = novels.alternation("causative")["alternates"]
    assert alternates[["break", "open", "eat", "moor"]].tolist() == [True, True, False, False]
    assert "break" in alternates.index[:20]


def test_outside_english_cards_name_only_the_users_own_alternations():
    italian = vc.load_uses("italian")
    assert italian.alternation("causative")["alternates"].any()
    assert italian.alternating() == {}
    own = {"name": "se", "variant": ["with", "without"], "frames": ["REFL", "NP"], "badge": "yes"}
    assert list(italian.alternating(pd.DataFrame(own))) == ["se"]


def test_a_class_shares_what_half_of_its_verbs_have(uses):
    assert set(shared_alternations(uses.alternating(), ["break", "crack", "give"])) == {"causative"}
    assert shared_alternations(uses.alternating(), ["break", "give", "kick"]) == {}


def test_a_users_table_adds_alternations(uses, tmp_path):
    (tmp_path / "own.csv").write_text(OWN)
    assert uses.alternation("mine", table=tmp_path / "own.csv").index.tolist() == ["kick"]
    assert list(definitions(pd.read_csv(tmp_path / "own.csv"))) == [*definitions(), "mine"]
    titled = f"My alternations\n\n{OWN}".encode()
    assert definitions(titled) == definitions(tmp_path / "own.csv")
    with pytest.raises(ValueError, match="Unknown alternation 'mine'.*causative"):
        uses.alternation("mine")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("frames", "frame", "needs the columns 'frames'"),
        ("shared", "shard", "no column 'shard'"),
        ("mine,plain", "yours,plain", "needs two rows"),
        (",obj", ",obj subj", "as many shared slots"),
        ("shared", "discount", "Cannot read the discount 'obj'"),
        ("shared", "badge", "yes or no"),
        ("shared", "conditions", "Cannot read the condition 'obj'"),
    ],
)
def test_a_fault_in_the_table_is_named(tmp_path, old, new, message):
    (tmp_path / "own.csv").write_text(OWN.replace(old, new))
    with pytest.raises(ValueError, match=message):
        definitions(tmp_path / "own.csv")
