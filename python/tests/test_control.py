"""Progress, Ctrl-C, threads and processes."""

import io
import multiprocessing
import signal
import sys
import threading
import time
from pathlib import Path

import pytest
from tqdm import tqdm

import klotski_solver as ks

# It is far too large to finish, so a search of it ends only if it is stopped.
HUGE = "SIVTO\nMPLXH\nBKFCN\n.DJQW\nGEAUR\ngoal:\nABCDE\nFGHIJ\nKLMNO\nPQRST\nUVWX."
PATIENCE = 120


class Enough(Exception):
    pass


def test_progress_drives_tqdm_on_the_callers_thread():
    heard = []

    def follow(progress):
        heard.append(threading.current_thread())
        bar.total = progress.total
        bar.update(progress.done - bar.n)

    with tqdm(file=io.StringIO()) as bar:
        assert ks.explore("classic", progress=follow).states == bar.n
    with tqdm(file=io.StringIO()) as bar:
        assert len(list(ks.batch(["rush-1"] * 7, progress=follow))) == bar.n == bar.total
    assert set(heard) == {threading.current_thread()}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs an interval timer")
@pytest.mark.parametrize(
    "search",
    [
        lambda: ks.solve(HUGE),
        lambda: ks.explore(HUGE),
        lambda: list(ks.batch([HUGE])),
        lambda: ks.census("5x5", pieces="polyominoes"),
    ],
)
def test_ctrl_c_stops_a_search_and_the_next_one_works(search):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            search()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert ks.solve("pennant").optimal == 59


def test_a_search_releases_the_gil_and_a_callback_can_stop_it():
    stop, outcomes = threading.Event(), []

    def follow(_):
        if stop.is_set():
            raise Enough

    def search():
        try:
            outcomes.append(ks.explore(HUGE, progress=follow, timeout=PATIENCE))
        except Enough as enough:
            outcomes.append(enough)

    # Python now never takes the GIL from a thread, so this one runs only if the search gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(2 * PATIENCE)
    try:
        thread = threading.Thread(target=search)
        thread.start()
        stop.set()
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert [type(outcome) for outcome in outcomes] == [Enough]


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_can_search_after_this_one_has(method):
    puzzles = [ks.Puzzle(name) for name in ("pennant", "simplicity", "rush-1")]
    expected = [ks.solve(puzzle).moves for puzzle in puzzles]
    with multiprocessing.get_context(method).Pool(2) as pool:
        solutions = pool.map_async(ks.solve, puzzles).get(PATIENCE)
        with pytest.raises(ks.InputError, match="no goal"):
            pool.apply_async(ks.solve, ["AB."]).get(PATIENCE)
    assert [solution.moves for solution in solutions] == expected


@pytest.mark.skipif(sys.platform == "win32", reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_child_does_not_keep_the_work_folder(tmp_path: Path) -> None:
    child = multiprocessing.get_context("fork").Process(target=signal.pause)

    def fork_and_stop(_: ks.Progress) -> None:
        child.start()
        raise Enough

    def is_free() -> bool:
        try:
            return ks.explore(HUGE, work_dir=tmp_path, max_states=0).limit == "states"
        except OSError:
            return False

    with pytest.raises(Enough):
        ks.explore(HUGE, work_dir=tmp_path, progress=fork_and_stop)
    try:
        # A search that is cancelled may take a moment to write its last checkpoint.
        assert any(is_free() or time.sleep(0.1) for _ in range(100))
    finally:
        child.kill()
        child.join()


@pytest.mark.skipif(sys.platform == "win32", reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_child_can_use_its_parents_graph(tmp_path: Path) -> None:
    graph = ks.graph("pennant")
    graph.write(tmp_path / "parent.dot")
    child = multiprocessing.get_context("fork").Process(
        target=graph.write, args=[tmp_path / "child.dot"], daemon=True
    )
    child.start()
    child.join(PATIENCE)
    assert (tmp_path / "child.dot").read_text() == (tmp_path / "parent.dot").read_text()
