"""Censuses and packs."""

import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict, Unpack, cast

from . import _native
from ._arguments import Counts, percent, refusal, spelt, whole
from ._errors import InputError
from ._files import StrPath, report_file, write_report
from ._puzzle import Puzzle, PuzzleLike, as_puzzle, wrapped
from ._results import Census
from ._settings import Options, settings

_BOARD = re.compile(r"(\d{1,4})[xX\N{MULTIPLICATION SIGN}](\d{1,4})")

# The keywords that narrow each game.
_FILTER_KEYWORDS = {
    "standard": {"goal", "empty", "piece_count", "tall", "wide", "small"},
    "polyominoes": {"empty", "piece_count", "walls"},
    "cars": {"empty", "piece_count", "walls"},
}


class _SetKeywords(TypedDict, total=False):
    pieces: Literal["standard", "polyominoes", "cars"] | None
    goal: tuple[int, int] | None
    empty: Counts | None
    piece_count: Counts | None
    tall: Counts | None
    wide: Counts | None
    small: Counts | None
    walls: Counts | None


class SetOptions(_SetKeywords, Options, total=False):
    """The keywords that choose piece sets on a board, and those of every search."""


def census(
    subject: PuzzleLike,
    *,
    components: bool = False,
    count_only: bool = False,
    report: StrPath | None = None,
    **options: Unpack[SetOptions],
) -> Census:
    """Counts every layout of a puzzle's pieces, or of every piece set on a board such as "4x5".

    On a board, `pieces` is "standard", "polyominoes" or "cars". `empty`, `piece_count`, `tall`,
    `wide` and `small` choose piece sets by a number, a range or a list, and `goal` is the row and
    column that the 2x2 must reach. `components` lists each component, and `report` names a file
    for a page. `count_only` gives just the numbers of layouts, which takes no search.
    """
    if count_only and (components or report is not None):
        raise InputError("count_only cannot be used with components or report")
    if count_only:
        # A count is the same for any goal, and a board of odd width has no default one.
        is_board = isinstance(subject, str) and _BOARD.fullmatch(subject.strip())
        anywhere: SetOptions = (
            {**options, "goal": (0, 0)} if is_board and not _is_game(options) else options
        )
        return Census._of(_subject(subject, anywhere).count(_settings(options)))
    if components and _is_game(options):
        raise InputError("a whole game has too many components to list; give a puzzle")
    file = report_file(report)
    record, page = _subject(subject, options).census(
        bool(components), file is not None, _settings(options)
    )
    write_report(file, page)
    return Census._of(record)


def generate(
    subject: PuzzleLike,
    count: int = 10,
    *,
    distance: Counts | None = None,
    each: bool = False,
    ramp: bool = False,
    apart: int = 0,
    overlap: int | None = None,
    exclude: Iterable[PuzzleLike] = (),
    minimal: bool = False,
    seed: int = 0,
    strict: bool = False,
    **options: Unpack[SetOptions],
) -> list[Puzzle]:
    """Makes a pack of puzzles whose optimum is `distance`, easiest first, each with its par.

    It chooses piece sets as `census` does, and with polyominoes or cars also takes `walls`.
    `each` makes `count` puzzles for each item of `distance`, `ramp` spreads them evenly over it,
    `apart` keeps them so many moves from each other, and `minimal` takes only puzzles that need
    every piece. No two solutions share more than `overlap` percent, and no level can be reached
    from a puzzle in `exclude`. A pack that cannot be filled gives a warning that says why, or with
    `strict` an `InputError`.
    """
    if isinstance(exclude, str | Mapping) or not isinstance(exclude, Iterable):
        raise refusal("exclude", exclude, "a list of puzzles, or what read() returns")
    request: _native.PackRequest = {
        "count": whole("count", count, least=1, bits=32),
        "distance": "1.." if distance is None else spelt("distance", distance),
        "each": bool(each),
        "ramp": bool(ramp),
        "apart": whole("apart", apart, bits=32),
        "overlap": percent("overlap", overlap),
        "exclude": [as_puzzle(puzzle)._inner for puzzle in exclude],
        "minimal": bool(minimal),
    }
    return _pack(subject, request, seed, options, strict)


def hardest(
    subject: PuzzleLike, *, seed: int | None = None, **options: Unpack[SetOptions]
) -> list[Puzzle]:
    """Gives the hardest layout of each piece set. It chooses piece sets as `generate` does.

    With polyominoes or cars, it gives the hardest puzzle for each number of pieces. On a large
    board, that is the hardest that a search from `seed` finds before `timeout`.
    """
    if seed is not None and not _is_game(options):
        raise InputError("seed needs polyominoes or cars, since nothing else is left to chance")
    return _pack(subject, None, 0 if seed is None else seed, options)


def _pack(
    subject: PuzzleLike,
    request: "_native.PackRequest | None",
    seed: int,
    options: SetOptions,
    strict: bool = False,
) -> list[Puzzle]:
    levels, lacks = _subject(subject, options).pack(
        request, whole("seed", seed), strict, _settings(options)
    )
    if not levels:
        raise InputError("; ".join(["the pack has no level", *lacks]))
    shortfall = "; ".join([f"the pack has only {len(levels)}", *lacks])
    if lacks and strict:
        raise InputError(shortfall)
    if lacks:
        warnings.warn(shortfall, stacklevel=3)
    return [wrapped(level) for level in levels]


def _is_game(options: SetOptions) -> bool:
    return options.get("pieces") in ("polyominoes", "cars")


def _settings(options: SetOptions) -> "_native.Settings":
    own = {key: value for key, value in options.items() if key not in _SetKeywords.__annotations__}
    return settings(cast(Options, own))


def _subject(subject: PuzzleLike, options: SetOptions) -> _native.Subject:
    given = [key for key in _SetKeywords.__annotations__ if options.get(key) is not None]
    board = _BOARD.fullmatch(subject.strip()) if isinstance(subject, str) else None
    if board is None:
        if given:
            raise InputError(f"{given[0]} needs a board such as '4x5', and not a puzzle")
        return _native.Subject.of(as_puzzle(subject)._inner)

    pieces = options.get("pieces") or "standard"
    if pieces not in tuple(_FILTER_KEYWORDS):
        raise refusal("pieces", pieces, f"one of {', '.join(_FILTER_KEYWORDS)}")
    for key in given:
        if key != "pieces" and key not in _FILTER_KEYWORDS[pieces]:
            raise InputError(f"{key} cannot be used with pieces={pieces!r}")

    def counts(key: str) -> str | None:
        return spelt(key, cast(Counts, options.get(key))) if key in given else None

    set_filter: _native.SetFilter = {
        "goal": _goal(options.get("goal")),
        "empty": counts("empty"),
        "piece_count": counts("piece_count"),
        "tall": counts("tall"),
        "wide": counts("wide"),
        "small": counts("small"),
        "walls": counts("walls"),
    }
    return _native.Subject.on_board(int(board[1]), int(board[2]), pieces, set_filter)


def _goal(goal: object) -> tuple[int, int] | None:
    match goal:
        case None:
            return None
        case [row, column]:
            return whole("the goal's row", row, bits=16), whole("its column", column, bits=16)
        case _:
            raise refusal("goal", goal, "a row and a column")
