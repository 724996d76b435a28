"""The ceiling on memory, in a process that lives long."""

import subprocess
import sys

import pytest

import klotski_solver as ks

# Each level is tens or hundreds of times the last.
ROOMY = "ABCDEF../GH....../......../......../......../......../II.JJJ.K/LLLL...K"


def test_each_search_reads_what_is_free(monkeypatch: pytest.MonkeyPatch) -> None:
    assert ks.explore("classic").limit is None
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1")
    assert ks.explore("classic").limit == "memory"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on address space")
def test_a_search_fits_in_the_address_space_that_is_left() -> None:
    script = f"""
import mmap, resource, klotski_solver as ks
mapped = lambda: int(open("/proc/self/statm").read().split()[0]) * mmap.PAGESIZE
limit = mapped() + (2 << 30)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
ks.solve("rush-1")
taken = mmap.mmap(-1, limit - mapped() - (48 << 20))
print(ks.explore({ROOMY!r}).limit)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "memory\n"


def test_an_array_that_does_not_fit_beside_its_graph_is_refused() -> None:
    # Two squares in a room have few layouts, but a great many edges.
    graph = ks.graph("AB........" + "/.........." * 9, memory="16M", threads=1)
    assert len(graph.from_start) == len(graph.to_goal) == len(graph) == 4950
    for array in ("edges", "moves"):
        with pytest.raises(ks.LimitError, match="memory"):
            getattr(graph, array)
