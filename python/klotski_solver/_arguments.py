"""Checks of plain arguments. Each refusal names the argument."""

import operator
import reprlib
from collections.abc import Iterable
from typing import Any, TypeAlias

from ._errors import InputError

Counts: TypeAlias = int | range | Iterable[int | range]
"""Some whole numbers: one, a range, or a list of those."""

# The most numbers in a range that has a step, and so must be written out.
_LONGEST_STEPPED_RANGE = 100_000


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} is {reprlib.repr(value)}, but must be {wanted}")


def whole(name: str, value: Any, least: int = 0, bits: int = 64) -> int:
    """Checks a whole number, which may be one of numpy's."""
    try:
        number = operator.index(value)
    except TypeError:
        raise refusal(name, value, "a whole number") from None
    if isinstance(value, bool):
        raise refusal(name, value, "a whole number")
    if not least <= number < 1 << bits:
        raise refusal(name, value, f"{least} or more" if number < least else f"under 2**{bits}")
    return number


def percent(name: str, value: object) -> int | None:
    if value is not None and whole(name, value) > 100:
        raise refusal(name, value, "a percentage from 0 to 100")
    return None if value is None else whole(name, value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise refusal(name, value, "a string")
    return value


def ranges(name: str, counts: Counts) -> list[range]:
    """Gives some numbers as ranges that have no step and are not empty."""
    if isinstance(counts, str | bytes):
        raise refusal(name, counts, "a number, a range or a list of those")
    items = counts if isinstance(counts, Iterable) and not isinstance(counts, range) else [counts]
    found: list[range] = []
    for item in items:
        if not isinstance(item, range):
            number = whole(name, item)
            found.append(range(number, number + 1))
        elif item.step == 1 and item:
            found.append(range(whole(name, item.start), whole(name, item.stop)))
        elif item and not item[_LONGEST_STEPPED_RANGE:]:
            found.extend(ranges(name, list(item)))
        else:
            raise refusal(name, item, "a shorter range" if item else "a range that is not empty")
    if not found:
        raise refusal(name, counts, "at least one number")
    return found


def spelt(name: str, counts: Counts) -> str:
    """Writes some numbers as the library reads them, with both ends of each range."""
    return ",".join(f"{item.start}..{item.stop - 1}" for item in ranges(name, counts))
