"""Whole collections, solved and audited."""

import json
import warnings
from collections.abc import Generator, Iterable, Mapping
from typing import Any, Unpack

from . import _native
from ._arguments import percent, refusal, whole
from ._collection import Collection
from ._errors import InputError
from ._files import StrPath, report_file, write_report
from ._puzzle import Puzzle, PuzzleLike, source_text
from ._settings import Options, settings


def batch(
    puzzles: Iterable[PuzzleLike],
    *,
    solutions: bool = False,
    explore: bool = False,
    stats: bool = False,
    any: bool = False,
    apart: int = 0,
    overlap: int | None = None,
    report: StrPath | None = None,
    **options: Unpack[Options],
) -> Generator[dict[str, Any], None, None]:
    """Solves and audits puzzles, and yields a dict for each, in order, as the command's rows.

    A puzzle that is invalid or reaches a limit gets a row that says so, and the batch goes on.
    `timeout` applies to each puzzle. The search begins when the first row is asked for, runs ahead
    of the caller, and stops when the generator is closed or dropped.

    `solutions`, `explore` and `stats` add the fields of those searches, `any` stops at each
    puzzle's first solution, and `apart` finds puzzles that are fewer than so many moves from an
    earlier one. `overlap` finds those whose solution shares more than so many percent with an
    earlier one's. `report` names a file for a page, which is written after the last row.
    """
    if any and (explore or stats):
        raise InputError("any cannot be used with explore or stats")
    file, records = report_file(report), _records(puzzles)
    request: _native.BatchRequest = {
        "solutions": bool(solutions),
        "explore": bool(explore),
        "stats": bool(stats),
        "any": bool(any),
        "apart": whole("apart", apart, bits=32),
        "overlap": percent("overlap", overlap),
        "page": file is not None,
    }
    checked = settings(options, total=len(records))

    # An inner generator, so that the arguments are checked at the call.
    def rows() -> Generator[dict[str, Any], None, None]:
        run = _native.BatchRun(records, request, checked)
        try:
            yield from map(json.loads, iter(run.next_row, None))
        finally:
            run.stop()
        page = run.ending[0]
        for finding, row in zip(("duplicate", "near", "overlapping"), run.ending[1:], strict=True):
            if row is not None:
                cause = f"from row {row}, the check for {finding} puzzles reached a limit"
                warnings.warn(f"{cause}, and may have missed some", stacklevel=2)
        write_report(file, page)

    return rows()


def _records(puzzles: Iterable[PuzzleLike]) -> _native.Records:
    if isinstance(puzzles, Collection):
        return puzzles._records
    if isinstance(puzzles, str | Mapping) or not isinstance(puzzles, Iterable):
        raise refusal("puzzles", puzzles, "a list of puzzles, or what read() returns")
    return _native.Records.gather(
        [
            item._inner if isinstance(item, Puzzle) else source_text(item, f"puzzles[{index}]")
            for index, item in enumerate(puzzles)
        ]
    )
