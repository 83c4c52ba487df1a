"""Whether a text is in the language of the model that is to parse it."""

from functools import cache
from typing import Any

from verbclust_lab.corpus.parser.parsing import language_of
from verbclust_lab.corpus.trees import languages

_SAMPLES, _SAMPLE_CHARACTERS = 5, 600
# A text is refused only if another language is likely and the model's is not, so that a few words
# have the benefit of the doubt.
_LIKELY, _UNLIKELY = 0.5, 0.01
_NEWS_MODELS = "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk"
_MODELS = {code: f"{code}_core_news_md" for code in _NEWS_MODELS.split()}
_MODELS |= {"en": "en_core_web_sm", "zh": "zh_core_web_md"}
_NORWEGIAN = {"no": "nb", "nn": "nb"}


def language_for(file: str, model: str, given: str | None) -> str:
    """Give the model's language. The user's must agree, unless the model has none of its own."""
    language = languages.code(language_of(model)) or "en"
    if given and language not in (given, languages.UNKNOWN):
        raise ValueError(
            f"{file} is text to parse, which must be {languages.name(language)} for this model. "
            f"{_advice(given)}"
        )
    return given or language


def check_language(file: str, text: str, language: str) -> None:
    step = max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS)
    sample = " ".join(text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), step))
    ranked = [(_NORWEGIAN.get(code, code), chance) for code, chance in _identifier().rank(sample)]
    (found, chance), wanted = ranked[0], _NORWEGIAN.get(language, language)
    # The identifier cannot speak for a language that it does not know, and "zxx" is no language.
    own = next((chance for code, chance in ranked if code == wanted), 1.0)
    if chance > _LIKELY and own < _UNLIKELY and found != "zxx":
        raise ValueError(
            f"{file} looks like {languages.name(found)}, but the model parses "
            f"{languages.name(language)}. {_advice(found)} If it is {languages.name(language)} "
            f"after all, pass language={language!r}."
        )


def _advice(language: str) -> str:
    if model := _MODELS.get(_NORWEGIAN.get(language, language)):
        return f"Pass model={model!r} (python -m spacy download {model})."
    return "Pass a model= for that language, or parse it with Stanza or UDPipe and give CoNLL-U."


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
