"""The table of distances."""

import secrets
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Counts, ranges, whole
from ._boards import flat_boards
from ._moves import Move, from_pairs
from ._puzzle import PuzzleLike, as_puzzle
from ._settings import Options, for_later_calls, settings


class DistanceTable:
    """The distance to the goal of every arrangement of a puzzle's pieces.

    One search fills it, and raises `LimitError` at a limit. Its methods then use the same `threads`
    and `memory`. Boards are encoded as by `Puzzle.to_array`.
    """

    def __init__(self, puzzle: PuzzleLike, **options: Unpack[Options]) -> None:
        checked = settings(options)
        self.puzzle = as_puzzle(puzzle)
        self._inner = _native.DistanceTable(self.puzzle._inner, checked)
        self._settings = for_later_calls(checked)

    @property
    def layouts(self) -> int:
        """The number of arrangements, solvable or not."""
        return self._inner.layouts()

    @property
    def histogram(self) -> NDArray[np.int64]:
        """The number of arrangements at each distance from the goal."""
        return np.array(self._inner.histogram(), dtype=np.int64)

    def distance(self, puzzle: PuzzleLike) -> int | None:
        """Gives the optimum of a puzzle that has the table's pieces, or `None` if it has none."""
        return self._inner.distance(as_puzzle(puzzle)._inner)

    def best_moves(self, puzzle: PuzzleLike) -> list[Move]:
        """Gives every first move of an optimal solution."""
        return from_pairs(self._inner.best_moves(as_puzzle(puzzle)._inner))

    def solution(self, puzzle: PuzzleLike) -> list[Move] | None:
        """Gives the moves that `solve` would, or `None` if there is no solution."""
        pairs = self._inner.solution(as_puzzle(puzzle)._inner)
        return None if pairs is None else from_pairs(pairs)

    def distances(self, boards: ArrayLike) -> NDArray[np.int32]:
        """Gives `[n]` distances for `[n, rows, columns]` boards, with -1 for no solution."""
        return self._inner.distances(flat_boards(boards, self.puzzle.shape), self._settings)

    def best_move_masks(self, boards: ArrayLike) -> NDArray[np.bool_]:
        """Gives the optimal moves of each board, as `[n, pieces, rows, columns]`.

        `masks[i, p - 1, row, column]` is true if an optimal move on board `i` takes the top left
        corner of the bounding box of piece `p` to that cell.
        """
        masks = self._inner.masks(flat_boards(boards, self.puzzle.shape), self._settings)
        return masks.reshape(-1, len(self.puzzle.marks), *self.puzzle.shape)

    def sample(
        self,
        count: int,
        *,
        distance: Counts | None = None,
        replace: bool = True,
        seed: int | None = None,
    ) -> NDArray[np.uint8]:
        """Draws `[count, rows, columns]` boards uniformly from the solvable layouts.

        `distance` narrows those by a number, a range or a list. Unless `replace` is false, a layout
        may come more than once. Each call is a new draw, unless there is a `seed`. One seed gives
        the same boards at any number of threads.
        """
        known = range(len(self._inner.histogram()))
        wanted = [known] if distance is None else ranges("distance", distance)
        distances = [number for item in wanted for number in known[item.start : item.stop]]
        seed = secrets.randbits(64) if seed is None else whole("seed", seed)
        boards = self._inner.sample(
            whole("count", count), distances, not replace, seed, self._settings
        )
        return boards.reshape(-1, *self.puzzle.shape)

    def __repr__(self) -> str:
        return f"<DistanceTable of {self.layouts:,} layouts>"
