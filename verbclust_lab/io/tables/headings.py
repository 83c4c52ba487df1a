"""What column headings mean, in several languages. Each pattern matches a whole ``keyword``."""

import re
import unicodedata


def keyword(cell: str) -> str:
    """Reduce a heading to lower-case letters and digits, so that "Verb 1:" is "verb1"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell).casefold())


def says(cell: str, *patterns: re.Pattern[str]) -> bool:
    key = keyword(cell)
    return any(pattern.fullmatch(key) for pattern in patterns)


def names_a_rate(cell: str) -> bool:
    return "%" in cell or says(cell, RATE)


def _any(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


_LEMMA = r"(verb)?lemm?(a|as|ata|e)|lexeme?|infinitiv[eo]?|infinitif|grundform|лемма"
LEMMA = _any(_LEMMA)
VERB = _any(
    rf"{_LEMMA} verb(s|e|es|en|o|os|i|um)? werkwoord sloveso czasownik glagol fiil глагол"
    " дієслово ρήμα فعل פועל 动词 動詞 동사"
)
WORD = _any("words? predicate target item name label term id v")
MEMBERS = _any(rf"{VERB.pattern} \w*members? words? mitglieder membres")
LINKED = _any(
    r"(verb|word|lemma|item)(\d|a|b|one|two)? v\d a b first second left right source target"
)
FRAME = _any(
    r"frames? frameid features? scf v?subcat(frame)? subcategori[sz]ation(frame)? pattern"
    " construction context"
)
FRAME_LIKE = _any(
    r"\w*(frame|pattern|[ck]onstru[ck]+[tc]?i[oó]n|scf|valen[cz]|rahmen|cadre|reali[sz]ation)\w*"
)
PHRASE = re.compile(r"\b[NP]P\b")  # sought inside a frame's name
RATING = _any(r"\w*(rating|response|judge?ment|acceptability|score)s?")
COUNT = _any(
    r"n counts? freqcnt (abs|raw|total|corpus|verb|lemma)?(fr[eé][qck]u?(en\w+)?|count) tokens hits"
    r" occurr?ences (an)?zahl häufigkeit belege effectifs? aantal antal частота 頻度 频次 빈도"
)
TOTAL = _any(
    r"(grand|sub|row|col|column)?(total[se]?|sums?) all(verbs)? (ins)?gesamt\w* s[uo]mme σ"
)
SUMMARY = _any("average mean median sd stde?v min max types tokens")
RATE = _any(
    r"\w*(percent|pct|prozent|pourcent|porcent|proportion|p(er|ro)mil|relfreq|relativefreq|anteil)\w*"
    r" (ipm|pmw|fpm|wpm)\w* \w*(ipm|pmw|fpm|wpm|per\d+[km]?(words)?) rate \w*share probability"
    r" \w*((pro|p[ao]r)mi[lo]\w*|norm(ali[sz]ed)?(freq\w*)?) [pt]pm f(req)?1?m(ill?)?"
    r" fr[eé]\w+relativ\w*"
)
CLASS = _any(
    r"(gold|levin|verbnet|vn|verb|semantic|semantische)?(class(es?|id|name)?|klassen?|clases?)\d*"
    " gold levin verbnet vn класс klasa třída luokka sınıf"
)
GROUP = _any("cluster label group category gruppe groupe grupo kategorie")
GROUP_LIKE = _any(rf"{GROUP.pattern} \w*([ck]lass(es?)?|levin|verbnet)(no|nr|id|num\w*)? type?")
ROW_NUMBER = _any(r"unnamed\d+ id no (lfd)?nr n[uú]m(ber|mer|éro|ero)? row index номер 编号 番号")
IDENTIFIER = _any(
    "(sent|sentence|stc|token|word|verb|lemma|row|doc|document|text|file)id ran[kg](o|ing)? ранг"
    " pozycja pořadí sıra 排名 順位 순위"
)
# In a list of occurrences, these numbers say where each was found, or measure it.
PLACE = _any(
    r"(year|decade|century|page|line|chapter|sent|sentence|doc|document|text|file|speaker|position)"
    "(id|no|nr|num|number)?"
)
MEASURE = _any(
    r"\w*(length|länge|longueur|longitud|lunghezza|lengte|comprimento|długość|délka|длина|长度|長さ"
    r"|syllables|silben|letters|duration|year|jahr|année|rank)\w* len age rt platz año anno год"
    " n?words wörter mots palabras chars characters range docf docs texts dispersion"
)
REMARK = _any("(note|comment|remark|gloss|example|translation|meaning|source)e?s?")
LINK = _any("link(type)? type kind constraint relation label")
WEIGHT = _any(r"weight gewicht poids strength confidence certainty prob(ability)? score")
INSTANCE = {
    "instance": _any("instances? id instanceid occurrence"),
    "verb": _any("verbs? lemma"),
    "role": _any("roles? thematicrole semanticrole"),
    "type": _any("types? conceptualtype semantictype category"),
    "head": _any("heads? headword noun"),
}
