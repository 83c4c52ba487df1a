"""CHAT transcripts (talkbank.org): the main tier, with a document for each speaker."""

import re
from collections.abc import Iterator

from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.corpus.parser.language import language_for
from verbclust_lab.corpus.trees import languages

_FACTS = ("role", "age", "sex", "group", "corpus")
# "+..." and its like end an utterance, and "+" and "_" join the words of a compound.
_SPECIAL_END = re.compile(r"(?<!\S)\+\S*([.?!])(?!\S)")
_JOINER = re.compile(r"(?<=\w)[+_](?=\w)")
# Marks of length, pitch, stress and overlap, which may stand inside a word.
_PROSODY = re.compile(r"[:^↑↓⇗↗→↘⇘ˈˌ≈≋⌈⌉⌊⌋°∆∇]")
# These set off a vocative or a tag.
_COMMA = re.compile("[‡„]")
# "[- spa]" opens an utterance that is not in the transcript's first language.
_PRECODE = re.compile(r"\[- *([\w-]+) *\]")
_UNHEARD = re.compile(r"\b(xxx|yyy|www)\b")


def read(file: CorpusFile) -> Iterator[Paragraph]:
    """pylangacq drops retracings, fillers and codes, and puts a correction in its word's place."""
    from pylangacq import CHAT

    text = file.text()
    try:
        transcript = CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None)
    except ValueError as error:
        raise ValueError(f"{file.name} cannot be read as CHAT: {error}") from None
    utterances = [utterance for utterance in transcript.utterances() if utterance.participant]
    if not utterances:
        raise ValueError(f"{file.name} is no CHAT transcript: no line opens as *CHI: does.")
    facts = {
        person.code: {name: str(value) for name in _FACTS if (value := getattr(person, name))}
        for person in transcript.participants()
    }
    first = languages.code(next(iter(transcript.languages()), None))
    marks = (_PRECODE.search((u.tiers or {})[str(u.participant)]) for u in utterances)
    spoken = [languages.code(mark[1]) if mark else first for mark in marks]
    wanted = language_for(file.name, file.parser.model, file.language)
    # Unless the codes tell the model's language from the first, the words do, as in any text.
    kept = {wanted} if first and wanted in spoken else {wanted, first}
    for utterance, language in zip(utterances, spoken, strict=True):
        if language not in kept:
            file.remarks.append("Left out the utterances in another language than the model's")
            continue
        speaker = str(utterance.participant)
        if _UNHEARD.search((utterance.tiers or {})[speaker]):
            file.remarks.append("Read past xxx, yyy and www, so a verb there may lack an argument")
        words = " ".join(token.word for token in utterance.tokens or ())
        words = _COMMA.sub(",", _PROSODY.sub("", words))
        yield Paragraph(
            _JOINER.sub(" ", _SPECIAL_END.sub(r"\1", words)),
            f"{file.short_name}: {speaker}",
            {"speaker": speaker} | facts.get(speaker, {}),
        )
