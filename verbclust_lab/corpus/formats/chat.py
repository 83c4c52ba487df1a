"""CHAT transcripts (talkbank.org): the main tier, with a document for each speaker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.passages import Paragraph

_FACTS = ("role", "age", "sex", "group", "corpus")
# "+..." and its like end an utterance, and "+" and "_" join the words of a compound.
_SPECIAL_END = re.compile(r"(?<!\S)\+\S*([.?!])(?!\S)")
_JOINER = re.compile(r"(?<=\w)[+_](?=\w)")
# Marks of length, pitch, stress and overlap, which may stand inside a word.
_PROSODY = re.compile(r"[:^↑↓⇗↗→↘⇘ˈˌ≈≋⌈⌉⌊⌋°∆∇]")
# These set off a vocative or a tag.
_COMMA = re.compile("[‡„]")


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
    for utterance in utterances:
        speaker = str(utterance.participant)
        words = " ".join(token.word for token in utterance.tokens or ())
        words = _COMMA.sub(",", _PROSODY.sub("", words))
        yield Paragraph(
            _JOINER.sub(" ", _SPECIAL_END.sub(r"\1", words)),
            f"{file.short_name}: {speaker}",
            {"speaker": speaker} | facts.get(speaker, {}),
        )
