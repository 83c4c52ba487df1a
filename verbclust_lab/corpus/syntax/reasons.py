"""Why a token that is tagged VERB is no use of a verb."""

from collections import Counter

ATTRIBUTIVE = "participles that only modify a noun"
AUXILIARY = "auxiliaries and copulas"
FUNCTION_WORD = "parts of a preposition, a name or a fixed phrase"
COMPOUND = "parts of a compound"
FALSE_START = "false starts"
NO_VERB = "words for which no infinitive was found"
NOT_A_WORD = "signs that are no word"


def note(left_out: Counter[str]) -> str:
    """Account for the tokens in one sentence of the notes, or give "" if there are none."""
    ranked = sorted((+left_out).items(), key=lambda pair: (-pair[1], pair[0]))
    listed = "; ".join(f"{reason}, {count:,}" for reason, count in ranked)
    return listed and f"Tagged VERB but not counted as uses: {listed}."
