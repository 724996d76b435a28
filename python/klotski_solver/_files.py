"""The files that searches write."""

import os
import warnings
from pathlib import Path
from typing import TypeAlias

from ._arguments import refusal
from ._native import OutputFile

StrPath: TypeAlias = str | os.PathLike[str]


def as_path(name: str, path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise refusal(name, path, "a path")
    return Path(path)


def report_file(report: StrPath | None) -> OutputFile | None:
    """Checks a report's file before the search, so that a mistyped folder does not waste it."""
    if report is None:
        return None
    path = as_path("report", report)
    if path.suffix.lower() not in (".html", ".htm"):
        raise refusal("report", path.name, "a name that ends in .html")
    return OutputFile(path)


def write_report(file: OutputFile | None, page: str | None) -> None:
    """Writes a report, if one was asked for. A search that reached a limit has no page."""
    if file is not None and page is not None:
        file.write(page)
    elif file is not None:
        cause = "the search reached a limit"
        warnings.warn(f"{file.path} was not written, since {cause}", stacklevel=3)
