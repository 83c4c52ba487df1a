"""What is particular to each language, from languages.csv.

Each row has a language, a kind and some words. The kinds are these.

name, common            The language's names, and the words that it is recognised by
agent, animate agent    What marks a passive's agent (von); or does so only on a person (に)
subject, object, topic  Markers that frames leave out (ने; Spanish a; は)
dative, fused           The adposition that a pronoun stands for: lui is PP(à); en
governs                 An adposition's only case, for nouns that show none (mit)
adjunct, time           What makes a plain adjunct (trotz, Weise, vor_allem); nouns of time
circumstance, selects   What makes one if fronted or abstract (bei); the verbs that it completes
intransitive, copular   Verbs that take no direct object; those that take a predicate
addressing, gerundive   Verbs whose "me" is a dative; what makes an infinitive passive (rien_à)
reflexive, clitic       Such words (si; y)
partitive, locative     A pronoun that may be part of the object (en); adverbs that govern (près de)
question, preverb       Such words (ob; meg), or their tag
pronoun, enclitic       What each weak pronoun stands for; those that are written on a verb
timeless                Adpositions that mark no time before a determiner (de son enfance)
speaker                 The person of a pronoun that taggers mistake (tu; ci)
pronominal              The verb that a reflexive points to, of two with one form (si accorse)
infinitive, ending      How infinitives end; what an ending may stand for: trovar is trovare
irregular               Forms that spaCy's English rules miss, with their verbs
linker, saying          Words that introduce an infinitive complement; verbs that report speech
dummy                   A pronoun that goes in the frame: es gibt is CL(es)-NP
passive auxiliary       The auxiliary of an unlabelled passive (被)
passive form, deponent  The form of an unlabelled passive (شد); a deponent's endings (-μαι)
postposition, same      Particles inside a lemma (에); variants of an adposition: dalla is da
typed tag               Tags that give a noun's type (人名)
traits                  Any of the following

plain-adpositions       An adposition shows no case
doubtful-case           It shows one only if a noun of the sentence has one
impersonal-passive      A passive with no subject has no object
impersonal-voice        A passive never has a subject
passive-participles     A bare participle is a passive
participle-infinitives  A bare participle is an infinitive
adjectival-passives     A passive participle is tagged ADJ
middle-voice            Voice=Pass or expl:pass with a plain subject is active
fronted-adjuncts        A noun before subject and verb, after a comma, or bare, is an adjunct
verbal-nouns            A verbal noun that heads a clause is a use
light-verb-first        The light verb comes first in the predicate's name
plain-compounds         The relation compound marks no light verb
oblique-stems           Case names only a stem
two-stems               Lemmas are past#present
spelled-by-form         Adpositions go by their forms
marks-last-word         Adpositions follow the last conjunct
head-last-compounds     A compound has the type of its last part
arguments-last          Of many obliques, a frame keeps the last
dative-reflexive        Before an object pronoun, the reflexive may be a dative (se lo dio)
drops-arguments         A clause shares only an earlier subject
"""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, get_type_hints

from babel import Locale
from babel.core import get_global

UNKNOWN = "und"
# A language with no rows borrows these from all the others, since the words rarely collide.
_BORROWED = ("agent", "subject", "object", "topic", "reflexive", "passive auxiliary", "preverb")
_USUAL_CASES = {"subject": {"Nom", "Erg", "Abs"}, "object": {"Acc", "Nom", "Abs"}}
_SCRIPTS = {"HANGUL": "ko", "HIRAGANA": "ja", "KATAKANA": "ja"}
_LEAST_COMMON_SHARE = 0.3


class Grammar(NamedTuple):
    """One language's rows. A field's type says how its row is read."""

    agent: frozenset[str]
    animate_agent: frozenset[str]
    subject: frozenset[str]
    object: frozenset[str]
    topic: frozenset[str]
    postposition: frozenset[str]
    reflexive: frozenset[str]
    clitic: frozenset[str]
    partitive: frozenset[str]
    locative: frozenset[str]
    question: frozenset[str]
    preverb: frozenset[str]
    passive_auxiliary: frozenset[str]
    passive_form: frozenset[str]
    adjunct: frozenset[str]
    circumstance: frozenset[str]
    intransitive: frozenset[str]
    copular: frozenset[str]
    addressing: frozenset[str]
    gerundive: frozenset[str]
    time: frozenset[str]
    timeless: frozenset[str]
    linker: frozenset[str]
    saying: frozenset[str]
    traits: frozenset[str]
    dative: str
    deponent: tuple[str, ...]
    enclitic: tuple[str, ...]
    infinitive: tuple[str, ...]
    same: Mapping[str, str]
    governs: Mapping[str, str]
    selects: Mapping[str, str]
    fused: Mapping[str, str]
    dummy: Mapping[str, str]
    pronoun: Mapping[str, str]
    speaker: Mapping[str, str]
    pronominal: Mapping[str, str]
    ending: Mapping[str, str]
    irregular: Mapping[str, str]
    typed_tag: Mapping[str, str]


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    text = files(__package__).joinpath("languages.csv").read_text(encoding="utf-8")
    table: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for row in csv.DictReader(text.splitlines()):
        table[row["language"]][row["kind"]] = row["words"].split()
    return dict(table)


@cache
def grammar(language: str) -> Grammar:
    table = _table()
    rows = defaultdict(list, table.get(language, table[UNKNOWN]))
    if language == UNKNOWN or language not in table:
        for kind in _BORROWED:
            rows[kind] = [
                w for other in table.values() for w in other.get(kind, ()) if not w.istitle()
            ]
        # Turkish "de" and "da" are prepositions elsewhere.
        rows["topic"] = [word for word in rows["topic"] if not word.isascii()]
    readers: dict[Any, Any] = {str: "".join, Mapping[str, str]: _pairs}
    fields = (
        readers.get(kind, kind)([*rows[field.replace("_", " ")], *_USUAL_CASES.get(field, ())])
        for field, kind in get_type_hints(Grammar).items()
    )
    return Grammar(*fields)


def _pairs(cells: list[str]) -> dict[str, str]:
    """Read "mit/aus=Dat" as two keys with one value."""
    pairs = (cell.split("=") for cell in cells)
    return {key: value for keys, value in pairs for key in keys.split("/")}


def code(language: str | None) -> str | None:
    """Reduce "en-US", "eng" or "English" to "en", and the names of other languages likewise."""
    if not language or not language.strip():
        return None
    name = re.split(r"[\W_]", language.strip().lower())[0] or UNKNOWN
    return next((key for key, rows in _table().items() if name in rows["name"]), name)


def checked(language: object) -> str | None:
    """Give the code of the language that a user named, or refuse one that names none."""
    if language is not None and not isinstance(language, str):
        raise ValueError(f"language must be a code such as 'de', not {language!r}.")
    typed = code(language)
    if typed is None or typed in _table():
        return typed
    names = {key: known.lower() for key, known in Locale("en").languages.items() if key.isalpha()}
    # The Unicode CLDR lacks some dead and mixed languages, so three letters are taken on trust.
    if typed in names or (len(typed) == 3 and typed.isascii() and typed.isalpha()):
        short = get_global("language_aliases").get(typed, "")
        return code(short) if len(short) == 2 else typed
    if named := [key for key, known in names.items() if known == typed]:
        return code(named[0])
    likely = " or ".join(f"{key!r} for {names[key].title()}" for key in _likely(typed, names))
    advice = f"Did you mean {likely}?" if likely else "Give an ISO 639 code, such as 'de'."
    raise ValueError(f"{language!r} is not the code of a language. {advice}")


def _likely(typed: str, names: Mapping[str, str]) -> list[str]:
    """People type the start of a language's name, misspell it, or give its country's code."""
    spelled = {word: key for key, rows in _table().items() for word in rows["name"]}
    begun = [word for word in spelled if word.startswith(typed)]
    found = [spelled[word] for word in begun or get_close_matches(typed, spelled, 1, 0.8)]
    found.append(get_global("likely_subtags").get(f"und_{typed.upper()}", "").partition("_")[0])
    return [key for key in dict.fromkeys(found) if key in names and key != UNKNOWN][:3]


def name(language: str) -> str:
    """Give the language's English name, or else its code."""
    names = _table().get(language, {}).get("name")
    return names[0].title() if names and language != UNKNOWN else language


def guess(function_words: Sequence[str], forms: Sequence[str]) -> str:
    """Name the language that has most of these function words, or whose script this is."""
    scripts = Counter(unicodedata.name(form[-1], " ").split(" ")[0] for form in forms[:200] if form)
    for script, language in _SCRIPTS.items():
        if scripts[script] > 0.1 * scripts.total():
            return language
    seen = Counter(function_words)
    hits = {key: sum(seen[w] for w in rows.get("common", ())) for key, rows in _table().items()}
    best, second = sorted(hits, key=hits.__getitem__, reverse=True)[:2]
    clear = hits[best] > hits[second] and hits[best] >= _LEAST_COMMON_SHARE * len(function_words)
    return best if clear else UNKNOWN
