"""Checks the shape and the type of boards. The library checks what they hold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError


def one_board(board: ArrayLike, shape: tuple[int, int], name: str = "board") -> NDArray[np.uint8]:
    try:
        cells = np.asarray(board)
    except ValueError:
        raise InputError(f"{name}: its rows differ in length") from None
    if cells.shape != shape:
        raise InputError(f"{name}: its shape is {cells.shape}, and the puzzle's is {shape}")
    if cells.dtype.kind not in "iu":
        raise InputError(f"{name}: its type is {cells.dtype}, and a board holds integers")
    if (outside := np.argwhere(_is_no_byte(cells))).size:
        row, column = outside[0]
        cause = f"holds {cells[row, column]}, but a cell is from 0 to 255"
        raise InputError(f"{name}: the cell at {row},{column} {cause}")
    return cells.astype(np.uint8)


def flat_boards(boards: ArrayLike, shape: tuple[int, int]) -> NDArray[np.uint8]:
    """Gives the cells of all the boards, end to end."""
    try:
        cells = np.asarray(boards)
    except ValueError:
        # Only a sequence can be ragged.
        assert isinstance(boards, Iterable)
        return _one_by_one(boards, shape)
    if cells.shape == shape or cells.ndim == 0:
        wanted = f"(n, {shape[0]}, {shape[1]})"
        raise InputError(f"boards has the shape {cells.shape}, and must have {wanted}")
    if cells.shape[1:] != shape or cells.dtype.kind not in "iu":
        # In a list, one board of another type changes the type of the whole array.
        return _one_by_one(boards if isinstance(boards, list | tuple) else cells, shape)
    if cells.dtype != np.uint8 and cells.size and (cells.min() < 0 or cells.max() > 255):
        index = _is_no_byte(cells).any(axis=(1, 2)).argmax()
        one_board(cells[index], shape, f"boards[{index}]")
    return np.ascontiguousarray(cells, dtype=np.uint8).reshape(-1)


def flat_moves(moves: ArrayLike, count: int) -> NDArray[np.uint16]:
    """Gives the three numbers of each of so many moves, end to end."""
    try:
        numbers = np.asarray(moves)
    except ValueError:
        raise InputError("moves: its rows differ in length") from None
    if numbers.shape != (count, 3) and (count, numbers.size) != (0, 0):
        raise InputError(f"moves has the shape {numbers.shape}, and must have {(count, 3)}")
    if numbers.dtype.kind not in "iu" and numbers.size:
        raise InputError(f"moves: its type is {numbers.dtype}, and a move holds integers")
    narrow = np.ascontiguousarray(numbers, dtype=np.uint16)
    if numbers.dtype != np.uint16 and (narrow != numbers).any():
        index = (narrow != numbers).any(axis=1).argmax()
        raise InputError(f"moves[{index}]: {numbers[index].tolist()} is no piece, row and column")
    return narrow.reshape(-1)


def _is_no_byte(cells: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(cells != cells.astype(np.uint8))


def _one_by_one(boards: Iterable[Any], shape: tuple[int, int]) -> NDArray[np.uint8]:
    checked = [one_board(board, shape, f"boards[{index}]") for index, board in enumerate(boards)]
    return np.array(checked, dtype=np.uint8).reshape(-1)
