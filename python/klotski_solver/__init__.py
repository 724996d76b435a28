"""A parallel solver for Klotski, Rush Hour, the 15-puzzle and other sliding-block puzzles.

>>> import klotski_solver as ks
>>> ks.solve("classic").optimal
81
"""

from . import _native
from ._batch import batch
from ._census import census, generate, hardest
from ._collection import Collection, read
from ._errors import InputError, LimitError
from ._graph import Graph, graph
from ._moves import Move
from ._position import Position
from ._puzzle import Puzzle, bundled
from ._results import Census, Exploration, Hint, Solution, Verdict
from ._search import explore, hint, solve, solve_all, verify
from ._settings import Progress
from ._table import DistanceTable

__version__: str = _native.VERSION

__all__ = [
    "Census",
    "Collection",
    "DistanceTable",
    "Exploration",
    "Graph",
    "Hint",
    "InputError",
    "LimitError",
    "Move",
    "Position",
    "Progress",
    "Puzzle",
    "Solution",
    "Verdict",
    "batch",
    "bundled",
    "census",
    "explore",
    "generate",
    "graph",
    "hardest",
    "hint",
    "read",
    "solve",
    "solve_all",
    "verify",
]

# Pickles and tracebacks then name the package, so that its private modules are free to change.
for _name in __all__:
    globals()[_name].__module__ = __name__
