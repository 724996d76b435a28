"""The state graph as arrays."""

from functools import cached_property
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import refusal
from ._files import StrPath, as_path
from ._puzzle import PuzzleLike, as_puzzle
from ._settings import Options, for_later_calls, settings


class Graph:
    """Every layout that a puzzle's start can reach, and the moves between them.

    Nodes are numbered level by level, so the start is 0. Each array is made when it is first used,
    and raises `LimitError` if it would not fit beside the graph under `memory`.
    """

    def __init__(self, puzzle: PuzzleLike, **options: Unpack[Options]) -> None:
        checked = settings(options)
        self.puzzle = as_puzzle(puzzle)
        self._inner = _native.Graph(self.puzzle._inner, checked)
        self._settings = for_later_calls(checked)

    @cached_property
    def boards(self) -> NDArray[np.uint8]:
        """`[n, rows, columns]`: each node's board, encoded as by `Puzzle.to_array`."""
        return self._inner.boards(self._settings).reshape(-1, *self.puzzle.shape)

    @cached_property
    def from_start(self) -> NDArray[np.int32]:
        """`[n]`: the fewest moves from the start to each node."""
        return self._inner.start_distances(self._settings)

    @cached_property
    def to_goal(self) -> NDArray[np.int32]:
        """`[n]`: the fewest moves from each node to the goal, or -1 if that cannot be reached."""
        return self._inner.goal_distances(self._settings)

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        """`[m, 2]`: each pair of nodes that are one move apart, the lesser first."""
        return self._inner.edges(self._settings).reshape(-1, 2)

    @cached_property
    def moves(self) -> NDArray[np.uint16]:
        """`[m, 3]`: for each edge, the move from its first node to its second.

        That is the piece's number on the first node's board, and the row and the column at which
        the top left corner of its bounding box arrives.
        """
        return self._inner.moves(self._settings).reshape(-1, 3)

    def write(self, path: StrPath) -> None:
        """Writes .graphml or .dot, or for NAME.csv the files NAME.nodes.csv and NAME.edges.csv."""
        file = as_path("path", path)
        match file.suffix.lower():
            case ".graphml":
                files = {"graphml": file}
            case ".dot" | ".gv":
                files = {"dot": file}
            case ".csv":
                files = {part: file.with_suffix(f".{part}.csv") for part in ("nodes", "edges")}
            case _:
                raise refusal("path", file.name, "a name that ends in .graphml, .dot or .csv")
        outputs = [(_native.OutputFile(part), form) for form, part in files.items()]
        self._inner.write(outputs, self._settings)

    def __len__(self) -> int:
        return len(self._inner)

    def __repr__(self) -> str:
        return f"<Graph of {len(self):,} layouts>"


def graph(puzzle: PuzzleLike, **options: Unpack[Options]) -> Graph:
    """Searches a puzzle's whole graph in memory. At a limit it raises `LimitError`."""
    return Graph(puzzle, **options)
