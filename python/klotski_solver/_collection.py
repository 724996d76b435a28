"""Files of puzzles."""

import codecs
import os
from collections.abc import Sequence
from typing import overload

from . import _native
from ._errors import InputError
from ._files import StrPath, as_path
from ._puzzle import Puzzle, TileGoal, reading, wrapped


class Collection(Sequence[Puzzle]):
    """The puzzles that `read` found.

    Each is checked when it is taken, which raises `InputError` with its file and line if it is
    invalid. `batch` instead gives such a puzzle a row with the status "invalid".
    """

    _records: _native.Records

    def __init__(self) -> None:
        raise TypeError("only read() makes Collection objects")

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...

    @overload
    def __getitem__(self, index: slice) -> list[Puzzle]: ...

    def __getitem__(self, index: int | slice) -> Puzzle | list[Puzzle]:
        numbers = range(len(self))
        if isinstance(index, slice):
            return [self[number] for number in numbers[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"the collection has no puzzle {index}; its length is {len(self)}")
        return wrapped(self._records.puzzle(numbers[index]))

    def __repr__(self) -> str:
        return f"<Collection of {len(self):,}>"


def read(
    *paths: StrPath,
    format: str | None = None,
    encoding: str | None = None,
    tile_goal: TileGoal | None = None,
) -> Collection:
    """Reads the puzzles of one or more files, in any format that the command reads.

    `format` settles what is otherwise told from the content, and `tile_goal` gives a goal to
    numbered tiles that have none. Text is UTF-8, or what its byte-order mark or `encoding` says.
    That may be any name that Python or the command knows.
    """
    if not paths:
        raise InputError("there is no file to read")
    files = [_file(path) for path in paths]
    if isinstance(encoding, str) and _is_codec(encoding):
        files = [(name, _as_utf8(content, encoding)) for name, content in files]
        encoding = None
    collection = Collection.__new__(Collection)
    collection._records = _native.Records.read(files, reading(format, encoding, tile_goal))
    return collection


def _is_codec(name: str) -> bool:
    try:
        " ".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def _as_utf8(content: bytes, encoding: str) -> bytes:
    """Invalid bytes stay invalid, so that they spoil only the puzzle that holds them."""
    is_marked = content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_marked and not codecs.lookup(encoding).name.startswith("utf-32"):
        return content
    return content.decode(encoding, errors="replace").encode().replace("\ufffd".encode(), b"\xff")


def _file(path: StrPath) -> tuple[str, bytes]:
    file = as_path("the file", path)
    name = os.fsencode(path).decode(errors="replace")
    if file.is_dir():
        raise InputError(f"{name} is a folder; give its files, as in read(*folder.glob('*.txt'))")
    return name, file.read_bytes()
