"""The form for framing: its half in the kernel."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.wording import plural

_SHOWN_FRAMES = 10
Choices = dict[str, Any]


class FramingForm(Part):
    """Hosts name it "framing". A choice that is not ``offered`` stays as it is."""

    script = Path(__file__).with_name("framing.js")

    def __init__(self, offered: Sequence[str] = ("particles", "obliques", "case", "pool")) -> None:
        self._offered = list(offered)

    def on_current(self) -> Choices:
        uses = self._uses()
        return {"choices": asdict(uses.framing), "offered": self._offered} | _summary(uses)

    def on_preview(self, choices: Choices) -> Choices:
        return _summary(self._uses().reframe(**_checked(choices)))

    def on_apply(self, choices: Choices) -> str:
        before = self._uses()
        after = before.reframe(**_checked(choices))
        if after is before:
            return "The frames are as they were."
        said = self.page.take_uses(after) or ""
        return f"The corpus now has {plural(_summary(after)['frames'], 'frame')}. {said}".strip()

    def _uses(self) -> Uses:
        uses = self.page.given_uses
        if uses is None or uses.is_sample:
            raise ValueError(
                "These counts came with their frames. To choose what a frame shows, read a "
                "corpus of your own with Corpus…"
            )
        return uses


def _checked(choices: Choices) -> Choices:
    typed = str(choices["pool"] or "").strip()
    if typed and (not typed.isdecimal() or int(typed) < 1):
        raise ValueError(f"The count for pooling must be a whole number from 1, not “{typed}”.")
    return {
        "particles": choices["particles"] or None,
        "obliques": choices["obliques"] or None,
        "case": choices["case"],
        "pool": int(typed) if typed else None,
    }


def _summary(uses: Uses) -> Choices:
    counts = uses.column("frame").value_counts()
    counts = counts[counts > 0]
    return {
        "verbs": int(uses.column("verb").nunique()),
        "frames": len(counts),
        "once": int((counts == 1).sum()),
        "commonest": [[frame, int(count)] for frame, count in counts.head(_SHOWN_FRAMES).items()],
    }
