"""One puzzle."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _pickles
from ._arguments import refusal, text
from ._boards import flat_boards, flat_moves, one_board
from ._errors import InputError
from ._settings import Options, settings

TileGoal: TypeAlias = Literal["last", "first", "spiral", "second"]
Source: TypeAlias = str | Sequence[str] | Sequence[Sequence[int]] | Mapping[str, Any]


class _Fields(TypedDict):
    name: str | None
    par: int | None
    par_metric: str | None
    board: list[str]
    goal: list[str] | None
    marks: str
    legend: list[tuple[str, str]]
    notes: list[dict[str, str]]


class Puzzle:
    """A board, the pieces where they start, and perhaps a goal. It never changes.

    The source is a bundled name, a layout code, rows joined by "/", a list of rows, a puzzle's
    text, or a dict such as its JSON gives. It is never a file's name: `read` reads files. `format`
    settles the format, and `tile_goal` gives a goal to numbered tiles that have none.
    """

    def __init__(
        self,
        source: Source | Puzzle,
        *,
        format: str | None = None,
        tile_goal: TileGoal | None = None,
    ) -> None:
        if isinstance(source, Puzzle) and (format, tile_goal) != (None, None):
            raise InputError("format and tile_goal cannot be used with a puzzle that has been read")
        self._inner: _native.Puzzle = (
            source._inner
            if isinstance(source, Puzzle)
            else _native.parse(source_text(source), reading(format, None, tile_goal))
        )

    @cached_property
    def _fields(self) -> _Fields:
        return cast(_Fields, json.loads(self._inner.fields()))

    @property
    def name(self) -> str | None:
        """The name that the author gave."""
        return self._fields["name"]

    @property
    def par(self) -> int | None:
        """The optimum that the author claims."""
        return self._fields["par"]

    @property
    def par_metric(self) -> str | None:
        """The metric in which the par is counted, if the author gave it."""
        return self._fields["par_metric"]

    @property
    def board(self) -> list[str]:
        """The start, a string for each row."""
        return list(self._fields["board"])

    @property
    def goal(self) -> list[str] | None:
        """The goal or the target, a string for each row. A default goal is drawn out."""
        rows = self._fields["goal"]
        return None if rows is None else list(rows)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        rows = self._fields["board"]
        return len(rows), len(rows[0])

    @property
    def marks(self) -> str:
        """The mark of each piece. In `to_array()`, piece `n` is `marks[n - 1]`."""
        return self._fields["marks"]

    @property
    def legend(self) -> dict[str, str]:
        """What the author wrote, for each mark that the reader had to choose."""
        return dict(self._fields["legend"])

    @property
    def notes(self) -> list[dict[str, str]]:
        """What had to be assumed in reading the puzzle, each as a `kind` and a `text`."""
        return [dict(note) for note in self._fields["notes"]]

    @property
    def code(self) -> str | None:
        """The common code of a standard 4x5 layout, such as "1A9BF0C"."""
        return self._inner.code()

    @property
    def short_code(self) -> str | None:
        """The five-character code of a standard 4x5 layout, such as "4WVE1"."""
        return self._inner.short_code()

    def to_text(self) -> str:
        """Writes native text. Several can be joined with blank lines between to make a pack."""
        return self._inner.to_text()

    def to_json(self) -> str:
        """Writes one JSON object on one line."""
        return self._inner.to_json()

    def to_pieces(self) -> str:
        """Writes one JSON object for a game engine, which lists the cells of each piece."""
        return self._inner.to_pieces()

    def to_svg(
        self, *, bare: bool = False, black_and_white: bool = False, letters: bool = True
    ) -> str:
        """Draws the start and the goal. Each keyword gives only the start, with no title or par."""
        if bare or black_and_white or not letters:
            return self._inner.to_bare_svg(bool(black_and_white), not letters)
        return self._inner.to_svg()

    def to_array(self) -> NDArray[np.uint8]:
        """Gives the start as `[rows, columns]`: 0 is empty, 255 a wall, and pieces count from 1."""
        return self._inner.to_array().reshape(self.shape)

    def with_array(self, board: ArrayLike) -> Puzzle:
        """Gives the puzzle that starts from another arrangement of the same pieces."""
        return wrapped(self._inner.with_array(one_board(board, self.shape).tobytes()))

    def legal_move_masks(self, boards: ArrayLike, **options: Unpack[Options]) -> NDArray[np.bool_]:
        """Gives the legal moves of `[n, rows, columns]` boards, as `[n, pieces, rows, columns]`.

        `masks[i, p - 1, row, column]` is true if one move on board `i` can take the top left corner
        of the bounding box of piece `p` to that cell.
        """
        cells = flat_boards(boards, self.shape)
        masks = _native.legal_move_masks(self._inner, cells, settings(options))
        return masks.reshape(-1, len(self.marks), *self.shape)

    def step(
        self, boards: ArrayLike, moves: ArrayLike, **options: Unpack[Options]
    ) -> NDArray[np.uint8]:
        """Gives the boards after one move each. An illegal move raises `InputError`.

        `moves` is `[n, 3]`: a piece's number, and the row and column at which its corner arrives.
        Interchangeable pieces are then numbered in reading order again.
        """
        cells = flat_boards(boards, self.shape)
        numbers = flat_moves(moves, len(cells) // (self.shape[0] * self.shape[1]))
        return _native.step(self._inner, cells, numbers, settings(options)).reshape(-1, *self.shape)

    def is_solved(self, boards: ArrayLike, **options: Unpack[Options]) -> NDArray[np.bool_]:
        """Tells whether each of `[n, rows, columns]` boards meets the goal."""
        return _native.are_solved(self._inner, flat_boards(boards, self.shape), settings(options))

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        name = "" if self.name is None else f"{self.name!r} "
        return f"<Puzzle {name}{'/'.join(self.board)}>"

    def __str__(self) -> str:
        return "\n".join(self.board)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __getstate__(self) -> tuple[object, ...]:
        return _pickles.sealed(self._inner.store())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._inner = _native.Puzzle.restore(*_pickles.opened(state))


PuzzleLike: TypeAlias = Puzzle | Source
"""Wherever a puzzle is wanted, anything that `Puzzle` reads will do."""


def bundled() -> dict[str, Puzzle]:
    """Gives the puzzles that are built in, by name."""
    return {name: wrapped(native) for name, native in _native.bundled()}


def wrapped(native: _native.Puzzle) -> Puzzle:
    puzzle = Puzzle.__new__(Puzzle)
    puzzle._inner = native
    return puzzle


def as_puzzle(puzzle: PuzzleLike) -> Puzzle:
    return puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)


def source_text(source: object, name: str = "the puzzle") -> str:
    if isinstance(source, str):
        return source
    if isinstance(source, Mapping):
        try:
            return json.dumps(dict(source))
        except (TypeError, ValueError) as error:
            raise refusal(name, source, f"fit for JSON ({error})") from None
    if isinstance(source, Sequence) and all(isinstance(row, str) for row in source):
        return "\n".join(source)
    if isinstance(source, Sequence) and all(isinstance(row, list | tuple) for row in source):
        return source_text({"board": source}, name)
    wanted = "a string, a list of rows or a dict; read() reads a file, and with_array() an array"
    raise refusal(name, source, wanted)


def reading(format: str | None, encoding: str | None, tile_goal: str | None) -> _native.Reading:
    return {
        "format": None if format is None else text("format", format),
        "encoding": None if encoding is None else text("encoding", encoding),
        "tile_goal": None if tile_goal is None else text("tile_goal", tile_goal),
    }
