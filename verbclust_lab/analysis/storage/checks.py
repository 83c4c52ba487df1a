"""Checks on the plain values of a stored file, so that a fault shows on opening and not later."""

from typing import Any, TypeVar

T = TypeVar("T")


def checked(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(f"it has {value!r:.40} where {kind.__name__} belongs")
    return value


def whole(value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    if not least <= checked(value, int) <= most:
        raise ValueError(f"it has {value} where a number from {least} to {most} belongs")
    return value


def texts(values: Any) -> tuple[str, ...]:
    return tuple(checked(value, str) for value in checked(values, list))


def verb_set(values: Any) -> tuple[str, ...]:
    verbs = texts(values)
    if not verbs or len(set(verbs)) < len(verbs):
        raise ValueError("it has a list of verbs that is empty or repeats a verb")
    return verbs


def numbered_verbs(values: Any) -> dict[int, tuple[str, ...]]:
    return {whole(number, 1): verb_set(verbs) for number, verbs in checked(values, list)}
