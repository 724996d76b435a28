"""The searches of one puzzle."""

from collections.abc import Iterator
from typing import Unpack

from . import _native
from ._errors import InputError
from ._files import StrPath, report_file, write_report
from ._moves import Move, Moves, as_text, from_pairs
from ._puzzle import Puzzle, PuzzleLike, as_puzzle, wrapped
from ._results import Exploration, Hint, Solution, Verdict
from ._settings import Options, settings


def solve(
    puzzle: PuzzleLike,
    *,
    to: PuzzleLike | None = None,
    any: bool = False,
    report: StrPath | None = None,
    **options: Unpack[Options],
) -> Solution:
    """Finds an optimal solution. Reaching a limit is no error: the status is then "limit".

    `to` makes that layout the goal, and `any` stops at the first solution. `report` names a file
    for a page that plays the solution.
    """
    puzzle, file = _aimed(puzzle, to), report_file(report)
    record = _native.solve(puzzle._inner, bool(any), settings(options))
    if file is not None:
        write_report(file, _native.draw_solution(puzzle._inner, record, "page", None))
    solution = Solution._of(record)
    solution.puzzle = puzzle
    return solution


def solve_all(
    puzzle: PuzzleLike, *, to: PuzzleLike | None = None, **options: Unpack[Options]
) -> Iterator[list[Move]]:
    """Yields every optimal solution, in a fixed order. At a limit it raises `LimitError`."""
    solutions = _native.AllSolutions(_aimed(puzzle, to)._inner, settings(options))
    return map(from_pairs, iter(solutions.next_solution, None))


def _aimed(puzzle: PuzzleLike, to: PuzzleLike | None) -> Puzzle:
    start = as_puzzle(puzzle)
    return start if to is None else wrapped(start._inner.to_layout(as_puzzle(to)._inner))


def hint(puzzle: PuzzleLike, **options: Unpack[Options]) -> Hint:
    """Finds the number of moves left, and every optimal next move."""
    return Hint._of(_native.hint(as_puzzle(puzzle)._inner, settings(options)))


def verify(
    puzzle: PuzzleLike, moves: Moves, *, search: bool = True, **options: Unpack[Options]
) -> Verdict:
    """Plays some moves and, if they solve the puzzle, compares them with the optimum.

    Without `search`, it only checks that they are legal and reach the goal.
    """
    inner, text = as_puzzle(puzzle)._inner, as_text(moves)
    record = _native.verify(inner, text, bool(search), settings(options))
    return Verdict._of(record)


def explore(
    puzzle: PuzzleLike,
    *,
    stats: bool = False,
    diameter: bool = False,
    solutions: bool = False,
    count_only: bool = False,
    report: StrPath | None = None,
    **options: Unpack[Options],
) -> Exploration:
    """Visits every layout that the start can reach.

    `stats` adds the distances to the goal and what follows from them, `diameter` adds two layouts
    that are as far apart as any, and `report` names a file for a page. Those raise `LimitError` if
    they do not fit. `solutions` gives each exit a shortest solution. `count_only` keeps three
    levels at a time, and gives no solution and no exits.
    """
    file = report_file(report)
    if count_only and (stats or diameter or solutions or file is not None):
        raise InputError("count_only cannot be used with stats, diameter, solutions or report")
    request: _native.ExploreRequest = {
        "count_only": bool(count_only),
        "stats": bool(stats),
        "diameter": bool(diameter),
        "solutions": bool(solutions),
        "page": file is not None,
    }
    record, page = _native.explore(as_puzzle(puzzle)._inner, request, settings(options))
    write_report(file, page)
    return Exploration._of(record)
