"""Lemmas and codings to verbs and frames, under the user's choices and with no new parse."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.frames.codings import ADJUNCT, Coding, Part, read_coding
from verbclust_lab.uses.frames.particles import predicates
from verbclust_lab.uses.frames.valency import Valency, is_oblique, with_usual_cases
from verbclust_lab.uses.numbering import coded

PARTICLES = ("lemma", "frame")
OBLIQUES = ("all", "most", "arguments", "none")
POOLED = "OTHER"
# A third prepositional phrase is nearly always an adjunct, and would make a frame of its own.
_MOST_PHRASES = 2
# In a smaller corpus most frames are rare, so rarity says nothing against one.
_USES_TO_POOL = 1_000
_BARE = ("INTRANS",)
_Frame = tuple[str, ...]


@dataclass(frozen=True)
class Framing:
    """What a frame shows. ``None`` is the default.

    Attributes
    ----------
    particles
        "lemma" makes *give up* a verb, and "frame" gives *give* the part ``PRT(up)``. The default
        is "frame" in English and "lemma" elsewhere.
    obliques
        "all"; "most", the default, which leaves out plain adjuncts such as phrases of time;
        "arguments", which judges each verb's markers by the whole corpus; or "none".
    case
        Whether frames show morphological case.
    pool
        Frames with fewer uses than this are pooled. The default is 2 in a corpus with 1,000 uses
        or more that are not English, and otherwise 1, which pools nothing.

    Examples
    --------
    >>> vc.load_uses("legal").reframe(obliques="none").framing
    Framing(particles=None, obliques='none', case=True, pool=None)
    """

    particles: str | None = None
    obliques: str | None = None
    case: bool = True
    pool: int | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("particles", PARTICLES), ("obliques", OBLIQUES)):
            value = getattr(self, name)
            if value is not None and value not in allowed:
                listed = ", ".join(map(repr, allowed))
                raise ValueError(f"{name} must be one of {listed}, not {value!r}.")
        if not isinstance(self.case, bool | np.bool_):
            raise ValueError(f"case must be True or False, not {self.case!r}.")
        object.__setattr__(self, "case", bool(self.case))
        if self.pool is not None:
            if isinstance(self.pool, bool) or not isinstance(self.pool, Integral) or self.pool < 1:
                raise ValueError(f"pool must be a whole number of at least 1, not {self.pool!r}.")
            object.__setattr__(self, "pool", int(self.pool))

    def _particles(self, language: str) -> str:
        return self.particles or ("frame" if language == "en" else "lemma")


def framed(
    lemmas: Any, codings: Any, framing: Framing | None = None, counts: Any = None
) -> tuple[pd.Categorical, pd.Categorical]:
    """Return the verb and the frame of each use. An attributive participle has the frame "".

    ``counts`` says how many uses each row stands for. Pass a whole corpus: which frames are rare
    depends on it, and so does ``obliques="arguments"``.
    """
    framing = framing or Framing()
    lemmas, codings = pd.Categorical(lemmas), pd.Categorical(codings)
    width = max(len(codings.categories), 1)
    pair_of_use, pairs = pd.factorize(lemmas.codes.astype(np.int64) * width + codings.codes)
    sizes = np.bincount(pair_of_use, counts, len(pairs)).astype(int).tolist()
    stems = np.asarray(lemmas.categories, dtype=object)[pairs // width].tolist()
    distinct = [read_coding(text) for text in codings.categories]
    if judged := framing.obliques == "arguments":
        distinct = with_usual_cases(distinct, np.bincount(pairs % width, sizes, len(distinct)))
    read = [distinct[at] for at in (pairs % width).tolist()]

    in_lemma = {c.language for c in distinct if framing._particles(c.language) == "lemma"}
    named = predicates(stems, read, in_lemma)
    valency = Valency(zip(named, read, sizes, strict=True) if judged else ())
    adjuncts = map(valency.adjuncts, named, read)
    # Most pairs differ only in their lemma, and have one frame.
    kinds = coded(zip((pairs % width).tolist(), (p for _, p in named), adjuncts, strict=True))
    shown = [_shown(distinct[at], particle, framing, parts) for at, particle, parts in kinds.values]
    foreign = sum(n for n, coding in zip(sizes, read, strict=True) if coding.language != "en")
    pool = framing.pool or (2 if foreign >= _USES_TO_POOL else 1)
    frames = _pooled(shown, np.bincount(kinds.codes, sizes).astype(int).tolist(), pool)
    verbs = [verb for verb, _ in named]
    return _spread(verbs, pair_of_use), _spread(frames, kinds.codes[pair_of_use])


def frame_alone(coding: str) -> str:
    """Name the frame of one use, with its particle and with no pooling."""
    read = read_coding(coding)
    return "-".join(_shown(read, read.particle, Framing(), ()))


def parts_of(frame: str) -> list[str]:
    """Split a frame at its hyphens, but for those inside brackets."""
    return re.split(r"-(?![^(]*\))", frame)


def _spread(values: list[str], pair_of_use: np.ndarray) -> pd.Categorical:
    codes, names = pd.factorize(np.array(values, dtype=object), sort=True)
    return pd.Categorical.from_codes(codes[pair_of_use], names.tolist())


@lru_cache(maxsize=200_000)
def _shown(coding: Coding, particle: str, framing: Framing, adjuncts: Collection[Part]) -> _Frame:
    """List the frame's parts, in an order that does not depend on the sentence's."""
    if coding.attributive:
        return ()
    case, choice = framing.case, framing.obliques

    def of(*kinds: str) -> list[Part]:
        return [part for part in coding.parts if part.kind in kinds]

    names = [f"SUBJ({flag})" for part in of("subj") if case and (flag := _flag(part, case))]
    names += [f"REFL({part.case})" if case and part.case else "REFL" for part in of("refl")]
    names += [f"CL({part.word})" for part in of("clitic")]
    names += [f"PRT({particle})"] if particle else []
    objects = [part for part in of("obj", "iobj", "obl") if not is_oblique(part)]
    if [(part.kind, part.case) for part in objects] == [("iobj", "")]:
        names.append("IOBJ")
    else:
        names += sorted(f"NP({part.case})" if case and part.case else "NP" for part in objects)
    phrases = dict.fromkeys(
        _phrase(part, case)
        for part in coding.parts
        if is_oblique(part)
        and choice != "none"
        and (choice == "all" or (part.status != ADJUNCT and part not in adjuncts))
    )
    names += sorted(list(phrases)[: None if choice == "all" else _MOST_PHRASES])
    names += [part.word for part in of("comp")]
    return tuple(names) or _BARE


def _flag(part: Part, case: bool) -> str:
    return "+".join(filter(None, (part.word, part.case if case else "")))


def _phrase(part: Part, case: bool) -> str:
    flag = _flag(part, case)
    return f"{'PP' if part.word else 'NP'}({flag})" if flag else "OBL"


def _pooled(shown: Sequence[_Frame], counts: Iterable[int], least: int) -> list[str]:
    """Pool rare frames that differ only in their adpositions, and then those still rare.

    A particle tells one verb from another, so it is kept, and does not make a frame rare.
    """
    totals: Counter[_Frame] = Counter()
    for parts, count in zip(shown, counts, strict=True):
        totals[_without_particle(parts)] += count
    rare = {parts for parts, count in totals.items() if count < least and parts}
    pools: Counter[_Frame] = Counter()
    for parts in rare:
        pools[_any_adposition(parts)] += totals[parts]

    def pooled(parts: _Frame) -> _Frame:
        rest = _without_particle(parts)
        if rest not in rare:
            return parts
        if pools[_any_adposition(rest)] >= least:
            return _any_adposition(parts)
        return (*(part for part in parts if part not in rest), POOLED)

    names = {parts: "-".join(pooled(parts)) for parts in set(shown)}
    return [names[parts] for parts in shown]


@lru_cache(maxsize=100_000)
def _without_particle(parts: _Frame) -> _Frame:
    return parts and (tuple(part for part in parts if not part.startswith("PRT(")) or _BARE)


def _any_adposition(parts: _Frame) -> _Frame:
    return tuple("PP(*)" if part.startswith("PP(") else part for part in parts)
