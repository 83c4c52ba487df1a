import pandas as pd
import pytest

from tests.corpus.notation import GERMAN, uses
from verbclust_lab.corpus.roles.rule_tables import read_noun_types, read_rules
from verbclust_lab.corpus.roles.rules import SYNTACTIC_RULES, roles_by
from verbclust_lab.corpus.syntax.features import UseColumns
from verbclust_lab.corpus.syntax.occurrences import Argument, Occurrence
from verbclust_lab.corpus.trees.nouns import CONCEPTS, Noun, wordnet_types

PRODUCE = (
    "The/DT/det/2 Company/NNP/nsubj/3 produces=produce/VBZ/root/0 shoes=shoe/NNS/obj/3 "
    "with/IN/case/6 machines=machine/NNS/obl/3"
)


def roles_of(uses, rules):
    return roles_by(rules)(UseColumns(uses)).array(object).tolist()


def role_pairs(use, rules):
    given = zip(roles_of([use], rules), use.arguments, strict=True)
    return [(role, argument.noun.concept, argument.noun.head) for role, argument in given if role]


def pairs(sentence, rules=None, **options):
    return role_pairs(uses(sentence, **options)[0], read_rules(None) if rules is None else rules)


def test_the_papers_example():
    assert pairs(PRODUCE) == [
        ("AGENT", "HUMAN_ENTITY", "company"),
        ("OBJECT", "GOODS", "shoe"),
        ("INSTRUMENT", "MACHINE", "machine"),
    ]


@pytest.mark.parametrize(
    ("preposition", "noun", "role"),
    [
        ("with", "partner", "PARTNER"),
        ("with", "truck", "INSTRUMENT"),
        ("to", "owner", "RECIPIENT"),
        ("to", "city", "DESTINATION"),
        ("under", "contract", "AUTHORITY"),
        ("within", "month", "DEADLINE"),
        ("for", "month", "DURATION"),
        ("in", "manner", "MANNER"),
    ],
)
def test_the_role_depends_on_the_preposition_and_the_type(preposition, noun, role):
    assert pairs(f"blick/VB/root/0 {preposition}/IN/case/3 {noun}/NN/obl/1")[0][0] == role


def roles(clause, rules=None):
    """Take "put subj:woman obj:book on:table" to its roles."""
    verb, *written = clause.split()
    arguments = []
    for slot, noun in (argument.split(":") for argument in written):
        kind, core = wordnet_types()[noun], slot in ("subj", "obj", "iobj")
        noun = Noun(kind, CONCEPTS[kind], noun)
        arguments.append(Argument(slot, "", noun) if core else Argument("obl", slot, noun))
    return " ".join(roles_of([Occurrence(verb, arguments=arguments)], read_rules(rules)))


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("arrive subj:train", "THEME"),
        ("leave subj:train obj:city", "THEME SOURCE"),
        ("blick subj:train", "THEME"),
        ("blick subj:hammer obj:window", "INSTRUMENT OBJECT"),
        ("receive subj:man obj:money from:woman", "RECIPIENT OBJECT SOURCE"),
        ("incur subj:company obj:debt", "PATIENT OBJECT"),
        ("incorporate subj:reference obj:document", "MEANS PATIENT"),
        ("cure subj:company obj:breach", "AGENT OBJECT"),
        ("discriminate subj:employer on_basis_of:religion", "AGENT CAUSE"),
        ("seek subj:company obj:damage against:seller", "AGENT OBJECT OPPONENT"),
        ("put subj:woman obj:cup on:table", "AGENT OBJECT DESTINATION"),
        ("leave subj:woman obj:cup on:table", "AGENT OBJECT LOCATION"),
        ("lie subj:cup on:table", "THEME LOCATION"),
        ("write subj:woman on:table", "AGENT LOCATION"),
        ("speak subj:woman on:subject", "AGENT TOPIC"),
        ("break subj:window", "PATIENT"),
        ("break subj:boy obj:window with:hammer", "AGENT PATIENT INSTRUMENT"),
        ("break subj:hammer obj:window", "INSTRUMENT PATIENT"),
        ("frighten subj:noise obj:child", "STIMULUS EXPERIENCER"),
        ("fear subj:child obj:noise", "EXPERIENCER STIMULUS"),
        ("tell subj:man obj:boy about:war", "AGENT RECIPIENT TOPIC"),
        ("load subj:man obj:truck with:hay", "AGENT DESTINATION THEME"),
        ("buy subj:man obj:cup for:dollar", "AGENT OBJECT PRICE"),
        ("appropriate obj:money for:salary", "OBJECT PURPOSE"),
        ("confirm subj:man obj:plan", "AGENT TOPIC"),
        ("invest subj:man obj:money", "AGENT OBJECT"),
    ],
)
def test_roles_see_the_verb(clause, expected):
    assert roles(clause) == expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("blick subj:man of:course", "AGENT "),
        ("blick subj:man in:order", "AGENT "),
        ("amend from:time to:time", "TIME "),
        ("amend from:month to:year", "START DEADLINE"),
        ("pay subj:man in:advance", "AGENT TIME"),
        ("answer subj:man with:smile", "AGENT MANNER"),
        ("take obj:cost into:account", "OBJECT "),
        ("result subj:act in:violation", "THEME RESULT"),
    ],
)
def test_a_set_phrase_has_its_own_role_or_none(clause, expected):
    assert roles(clause) == expected


def test_a_users_rule_may_name_head_nouns_and_withhold_a_role():
    own = [("obj", "", "*", "-", "Place part"), ("obj", "", "*", "OBJECT", "")]
    rules = pd.DataFrame(own, columns=["relation", "preposition", "type", "role", "head"])
    found = [roles(f"take obj:{noun}", rules) for noun in ("place", "region", "part")]
    assert found == ["", "OBJECT", ""]


def test_a_users_rules_win_over_verbnet_and_may_name_verbs_or_defer_to_it():
    columns = ["relation", "preposition", "type", "role", "verb"]
    own = [("subj", "", "*", "SCARER", "frighten"), ("subj", "", "*", "DOER", "")]
    clause = "frighten subj:noise obj:child"
    assert roles(clause, pd.DataFrame(own, columns=columns)) == "SCARER "
    assert roles("fear subj:child", pd.DataFrame(own, columns=columns)) == "DOER"
    deferring = pd.DataFrame([*own, ("obj", "", "*", "VerbNet", "")], columns=columns)
    assert roles(clause, deferring) == "SCARER EXPERIENCER"


def test_a_name_has_a_type_but_no_head_word_and_it_has_neither():
    assert pairs("Smith/NNP/nsubj/2 signs=sign/VBZ/root/0 it/PRP/obj/2") == [
        ("AGENT", "HUMAN_ENTITY", "")
    ]


def test_a_word_that_is_being_defined_is_no_agent():
    defined = "“~/P/punct/2 Owner~/NN/nsubj/4 ”/P/punct/2 means=mean/VBZ/root/0 buyer/NN/obj/4"
    assert pairs(defined)[0] == ("THEME", "ABSTRACT_ENTITY", "")


def test_an_override_changes_the_type_and_so_the_role():
    found = pairs(PRODUCE, overrides=read_noun_types({"Machine": "human entity"}))
    assert found[2] == ("PARTNER", "HUMAN_ENTITY", "machine")


def test_other_languages_get_roles_named_after_their_markers():
    assert pairs(GERMAN, SYNTACTIC_RULES, english=False)[1:] == [
        ("OBJECT", "ENTITY", "brief"),
        ("MIT+DAT", "ENTITY", "hand"),
    ]


def test_a_users_table_replaces_the_built_in_one(tmp_path):
    path = tmp_path / "rules.csv"
    path.write_bytes(
        b"\xef\xbb\xbfMy rules\r\nRole;Relation;Type;Preposition\r\ntool;obl;device;with\r\n"
    )
    assert pairs(PRODUCE, read_rules(path)) == [("TOOL", "MACHINE", "machine")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("subject,,*,AGENT", "line 2.*'subject' is not one of"),
        ("obj,on,*,OBJECT", "line 2.*only the relation obl"),
        ("obl,on,MACHNE,TOOL", "line 2.*Nearest spellings: machine"),
        ("obl,on,*,", "line 2.*no role"),
    ],
)
def test_a_bad_rule_is_named_by_line(tmp_path, row, message):
    path = tmp_path / "rules.csv"
    path.write_text(f"relation,preposition,type,role\n{row}\n")
    with pytest.raises(ValueError, match=message):
        read_rules(path)


def test_bad_noun_types():
    with pytest.raises(ValueError, match="already has the type GOODS"):
        read_noun_types(pd.DataFrame({"noun": ["bond", "Bond"], "type": ["GOODS", "AMOUNT"]}))
    with pytest.raises(ValueError, match="expected the columns noun, type"):
        read_noun_types(pd.DataFrame({"word": ["bond"], "type": ["GOODS"]}))
    with pytest.raises(ValueError, match="several words"):
        read_noun_types({"real estate": "GOODS"})
