"""What a write does to the file that is there."""

import fnmatch
import os
import signal
import stat
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import klotski_solver as ks

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="they need modes and signals")

Writer = Callable[[Path], object]
WRITERS: list[tuple[str, Writer]] = [
    ("graph.dot", lambda file: ks.graph("rush-1").write(file)),
    ("page.html", lambda file: ks.solve("rush-1", report=file)),
    ("page.html", lambda file: ks.explore("A..", report=file)),
    ("page.html", lambda file: ks.census("AA../AA.B", report=file)),
    ("page.html", lambda file: list(ks.batch(["rush-1"], report=file))),
]


def contents(folder: Path) -> list[str]:
    return [file.read_text() for file in folder.iterdir()]


@pytest.mark.parametrize(("name", "write"), WRITERS)
def test_a_private_file_stays_private(name: str, write: Writer, tmp_path: Path) -> None:
    file = tmp_path / name
    file.touch(0o600)
    write(file)
    assert file.stat().st_size > 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize(("name", "write"), WRITERS)
def test_a_failed_write_leaves_the_old_file(name: str, write: Writer, tmp_path: Path) -> None:
    import resource

    (tmp_path / name).write_text("old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        with pytest.raises(OSError, match=f"too large.*{name}"):
            write(tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents(tmp_path) == ["old"]


@pytest.mark.parametrize(("name", "write"), WRITERS)
def test_a_file_with_two_names_is_refused(name: str, write: Writer, tmp_path: Path) -> None:
    (tmp_path / name).write_text("old")
    (tmp_path / "twin").hardlink_to(tmp_path / name)
    with pytest.raises(OSError, match="another hard link"):
        write(tmp_path / name)
    assert contents(tmp_path) == ["old", "old"]


def test_an_interrupted_write_leaves_the_old_files(tmp_path: Path) -> None:
    def interrupt_once_begun(*_: object) -> None:
        # The next alarm may interrupt this handler too, so it must hold nothing open.
        if fnmatch.filter(os.listdir(tmp_path), "*.edges.*.partial"):
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    graph = ks.graph("classic")
    for part in ("nodes", "edges"):
        (tmp_path / f"graph.{part}.csv").write_text("old")
    before = signal.signal(signal.SIGALRM, interrupt_once_begun)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    try:
        with pytest.raises(KeyboardInterrupt):
            graph.write(tmp_path / "graph.csv")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert contents(tmp_path) == ["old", "old"]


def test_two_threads_leave_one_whole_file(tmp_path: Path) -> None:
    file, graphs, wholes = tmp_path / "graph.dot", [ks.graph("rush-1"), ks.graph("pennant")], []
    for graph in graphs:
        graph.write(file)
        wholes.append(contents(tmp_path))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda graph: graph.write(file), graphs * 8))
    assert contents(tmp_path) in wholes
