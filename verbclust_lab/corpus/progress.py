"""How a long job tells of its progress: to the caller's function, or else on a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

# It takes the share done, if that is known, and a few words.
Progress = Callable[[float | None, str], object]
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining} {desc}"


@contextmanager
def reporting(progress: bool | Progress) -> Iterator[Progress]:
    def report(share: float | None, text: str) -> None:
        bar.set_description_str(text, refresh=False)
        bar.update(max(min(share or 0, 1) - bar.n, 0))

    with tqdm(total=1, delay=2, miniters=0, bar_format=_BAR, disable=progress is not True) as bar:
        yield progress if callable(progress) else report
