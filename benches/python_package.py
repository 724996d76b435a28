"""Times the Python package, and py-klotski beside it if that is installed. It checks each answer.

usage: python benches/python_package.py
"""

import importlib.util
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

import klotski_solver as ks

T = TypeVar("T")

ROUNDS = 7
MILLION = 1_000_000
# The puzzle of the manual's dataset.
ROOMY = "ABBC/ABBC/DEEF/DGHF/I..J/K..L"


def timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def show(row: str, times: list[float]) -> None:
    best, middle = 1000 * min(times), 1000 * float(np.median(times))
    print(f"{row:<60} best {best:7.1f} ms, median {middle:7.1f} ms")


def traditional() -> None:
    puzzles = list(ks.read(Path(__file__).parents[1] / "data/traditional.txt"))
    pars = [puzzle.par for puzzle in puzzles]
    peer = importlib.import_module("klotski") if importlib.util.find_spec("klotski") else None
    ours: list[float] = []
    theirs: list[float] = []
    # The sides take turns, so that both meet the same drift.
    for _ in range(ROUNDS):
        seconds, optima = timed(lambda: [ks.solve(each, threads=1).optimal for each in puzzles])
        assert optima == pars
        ours.append(seconds)
        if peer is not None:
            theirs.append(sum(fast_cal(peer, puzzle) for puzzle in puzzles))
    show(f"{len(puzzles)} traditional layouts, a call for each, threads=1", ours)
    if theirs:
        show("the same with py-klotski's FastCal", theirs)
        print(f"ratio of the best times: {min(theirs) / min(ours):.1f}x")


def fast_cal(peer: ModuleType, puzzle: ks.Puzzle) -> float:
    """Times the peer's search. Listing its moves, which `ks.solve` includes, is left out."""
    layout = peer.Layout(puzzle.code)
    began = time.perf_counter()
    search = peer.FastCal(layout)
    end = search.solve()
    seconds = time.perf_counter() - began
    assert puzzle.par == (None if end is None else len(search.backtrack(end)) - 1)
    return seconds


def look_ups(name: str, threads: int) -> None:
    table = ks.DistanceTable(name, threads=threads)
    boards = table.sample(MILLION, distance=range(10, 30))
    rounds = [timed(lambda: table.distances(boards)) for _ in range(ROUNDS)]
    assert all((found.min(), found.max()) == (10, 29) for _, found in rounds)
    row = f"a million look-ups among {table.layouts:,} layouts, threads={threads}"
    show(row, [seconds for seconds, _ in rounds])


def dataset(threads: int) -> None:
    def labelled() -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        table = ks.DistanceTable(ROOMY, threads=threads)
        boards = table.sample(MILLION, replace=False, seed=1)
        return table.distances(boards), table.best_move_masks(boards)

    times = []
    for _ in range(ROUNDS):
        seconds, (distances, masks) = timed(labelled)
        assert np.array_equal(masks.any(axis=(1, 2, 3)), distances > 0)
        times.append(seconds)
    show(f"a table and a million samples with labels, threads={threads}", times)


def array_moves(threads: int) -> None:
    puzzle = ks.Puzzle("classic")
    boards = ks.DistanceTable(puzzle).sample(MILLION, distance=range(1, 127), seed=1)
    masks = puzzle.legal_move_masks(boards)
    piece, row, column = np.unravel_index(
        masks.reshape(MILLION, -1).argmax(axis=1), masks.shape[1:]
    )
    moves = np.stack([piece + 1, row, column], axis=1).astype(np.uint16)
    assert (puzzle.step(boards, moves) != boards).any(axis=(1, 2)).all()
    assert not puzzle.is_solved(boards).any()
    works: dict[str, Callable[[], object]] = {
        "legal_move_masks": lambda: puzzle.legal_move_masks(boards, threads=threads),
        "step": lambda: puzzle.step(boards, moves, threads=threads),
        "is_solved": lambda: puzzle.is_solved(boards, threads=threads),
    }
    for name, work in works.items():
        show(
            f"{name} of a million boards, threads={threads}",
            [timed(work)[0] for _ in range(ROUNDS)],
        )


def grading() -> None:
    puzzle = ks.Puzzle("classic")
    table = ks.DistanceTable(puzzle)
    puzzles = [puzzle.with_array(board) for board in table.sample(1000, distance=20, seed=1)]
    answers = [(each, ", ".join(map(str, table.solution(each) or []))) for each in puzzles] * 100
    seconds, right = timed(
        lambda: sum(ks.verify(each, text, search=False).reaches_goal for each, text in answers)
    )
    assert right == len(answers)
    show(f"{len(answers):,} answers of 20 moves, verified with no search", [seconds])


if __name__ == "__main__":
    traditional()
    grading()
    for count in (1, 2):
        look_ups("classic", count)
        look_ups(ROOMY, count)
        dataset(count)
        array_moves(count)
