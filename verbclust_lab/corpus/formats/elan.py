"""ELAN's annotations (.eaf): the tiers of speech in order of time, with a document for each."""

import re
from collections.abc import Iterator

from verbclust_lab.corpus.formats import markup
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.markup import Element, tag
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.wording import some

# ELAN does not say what a tier holds, so its name or its type must.
_NOT_SPEECH = re.compile(
    r"(?<![a-z])(translat|tradu|übersetz|gloss|note|[ck]omment|gest|gaze|action|event)"
    r"|(?<![a-z])((ft[a-z]?|ge|gls|mb|nt|pos|ps|ipa)(?![a-z])|morph|phone)"
)
_REFERENCE = re.compile(r"(?<![a-z])(ref|reference|id|segnum)(?![a-z])")
# As conversation analysts write them: ((laughs)), and the pauses (.) and (0.5).
_ASIDE = re.compile(r"\(\([^()]*\)\)|\([\d.-]+\)")


def read(file: CorpusFile) -> Iterator[Paragraph]:
    root = markup.xml(file.name, file.content(), file.encoding)
    if tag(root) != "ANNOTATION_DOCUMENT":
        raise ValueError(f"{file.name} is not ELAN's XML: it opens with <{tag(root)[:40]}>.")
    tiers = [tier for tier in root.iterfind("TIER") if tier.find("ANNOTATION") is not None]
    spoken = list(_speech(tiers))
    # An aligner repeats the speech in a tier of single words.
    spoken = [tier for tier in spoken if not _is_word_by_word(tier)] or spoken
    if others := [tier.get("TIER_ID", "") for tier in tiers if tier not in spoken]:
        file.remarks.append(f"Left out ELAN's tiers {some(others, 8)} as not the speech itself")
    slots = {slot.get("TIME_SLOT_ID"): at for at, slot in enumerate(root.iter("TIME_SLOT"))}
    times = {
        annotation.get("ANNOTATION_ID"): slots.get(annotation.get("TIME_SLOT_REF1"), 0)
        for annotation in root.iter("ALIGNABLE_ANNOTATION")
    }
    turns = []
    for tier in spoken:
        name = tier.get("TIER_ID", "")
        facts = {"speaker": tier.get("PARTICIPANT") or name.rpartition("@")[2], "tier": name}
        for annotation in tier.iterfind("ANNOTATION/*"):
            time = times.get(annotation.get("ANNOTATION_REF") or annotation.get("ANNOTATION_ID"), 0)
            text = _ASIDE.sub("", annotation.findtext("ANNOTATION_VALUE", ""))
            turns.append((time, Paragraph(text, f"{file.short_name}: {name}", facts)))
    return (paragraph for _, paragraph in sorted(turns, key=lambda turn: turn[0]))


def _speech(tiers: list[Element]) -> Iterator[Element]:
    """Take the top tiers. Under one that only numbers the utterances, take the first below."""
    candidates = [tier for tier in tiers if not _NOT_SPEECH.search(_described(tier))]
    for tier in candidates:
        if tier.get("PARENT_REF") is None:
            below = [
                other for other in candidates if other.get("PARENT_REF") == tier.get("TIER_ID")
            ]
            written = any(value.text for value in tier.iter("ANNOTATION_VALUE"))
            yield from [tier] if written and not _REFERENCE.search(_described(tier)) else below[:1]


def _is_word_by_word(tier: Element) -> bool:
    sizes = [len((value.text or "").split()) for value in tier.iter("ANNOTATION_VALUE")]
    return len(sizes) > 3 and max(sizes) < 2


def _described(tier: Element) -> str:
    name = tier.get("TIER_ID", "").partition("@")[0]
    # A speaker may be called Gest or Id.
    own = "" if name == tier.get("PARTICIPANT") else name
    return f"{own} {tier.get('LINGUISTIC_TYPE_REF')}".lower()
