"""Results. Each attribute is a field of the command's JSON, and is `None` where that is absent."""

import json
from typing import Any, ClassVar, Self, TypeAlias

from . import _native, _pickles
from ._arguments import whole
from ._errors import InputError
from ._moves import Move
from ._puzzle import Puzzle

Json: TypeAlias = dict[str, Any]


class _Result:
    # The fields that its `repr` shows, where they are not `None`.
    _headline: ClassVar[tuple[str, ...]]

    metric: str
    status: str | None = None
    limit: str | None = None
    run: Json

    def __init__(self) -> None:
        raise TypeError(f"only a search makes {type(self).__name__} objects")

    @classmethod
    def _of(cls, record: str) -> Self:
        result = cls.__new__(cls)
        result._load(record)
        return result

    def _load(self, record: str) -> None:
        self._record = record
        fields = json.loads(record)
        for name in ("solution", "next"):
            if fields.get(name):
                fields[name] = [Move(move["piece"], move["path"]) for move in fields[name]]
        vars(self).update(fields)

    def to_dict(self) -> Json:
        """Gives the JSON that the command would print, as plain lists and dicts."""
        return dict(json.loads(self._record))

    def __repr__(self) -> str:
        fields = ((name, getattr(self, name, None)) for name in self._headline)
        shown = " ".join(f"{name}={value!r}" for name, value in fields if value is not None)
        return f"<{type(self).__name__} {shown}>"

    def __getstate__(self) -> tuple[object, ...]:
        return _pickles.sealed(self._record)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._load(*_pickles.opened(state))


class _Answer(_Result):
    """The fields of every result for one puzzle."""

    name: str | None
    board: list[str]
    goal: list[str] | None = None
    target: list[str] | None = None
    rules: list[str] | None = None
    legend: dict[str, str] | None = None
    notes: list[dict[str, str]] | None = None
    optimal: int | None
    no_solution_within: int | None = None
    best: Json | None = None
    proof: str | None = None


class Solution(_Answer):
    """The shortest way to the goal, or the reason why there is none to give."""

    _headline = ("status", "optimal", "metric", "limit", "no_solution_within")

    solution: list[Move] | None
    layers: list[int] | None = None
    puzzle: Puzzle
    """The puzzle that was searched. It is no field of the JSON."""

    @property
    def moves(self) -> list[Move] | None:
        """An optimal solution, if one is proved. It is the field `solution`."""
        return self.solution

    def to_svg(self, *, strip: bool = False, columns: int | None = None) -> str:
        """Draws the solution as an animation, or as a `strip` of boards in so many `columns`."""
        if columns is not None and not strip:
            raise InputError("columns needs strip=True")
        columns = None if columns is None else whole("columns", columns, least=1, bits=16)
        form = "strip" if strip else "animation"
        return _native.draw_solution(self.puzzle._inner, self._record, form, columns)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __getstate__(self) -> tuple[object, ...]:
        return _pickles.sealed(self._record, self.puzzle)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        record, self.puzzle = _pickles.opened(state)
        self._load(record)


class Hint(_Answer):
    """The number of moves left as `optimal`, and every optimal next move as `next`."""

    _headline = ("status", "optimal", "metric", "limit", "next")

    next: list[Move]


class Verdict(_Answer):
    """Whether some moves are legal and reach the goal, and how they compare with the optimum."""

    _headline = ("legal", "illegal_move", "reaches_goal", "excess", "limit")

    legal: bool
    illegal_move: Json | None
    reaches_goal: bool
    length: dict[str, int]
    end: list[str]
    excess: int | None


class Exploration(_Answer):
    """What a visit to every layout found."""

    _headline = ("states", "edges", "depth", "status", "optimal", "metric", "limit")

    solution: list[Move] | None
    goal_reached_at: int | None = None
    states: int
    edges: int | None
    depth: int | None
    layers: list[int]
    goal_states: int
    exits: list[Json] | None = None
    exit_classes: int | None = None
    optimal_solutions: str | None = None

    hardest_start: Json | None = None
    goal_distances: list[int] | None = None
    states_on_optimal_paths: int | None = None
    optimal_layers: list[int] | None = None
    bottlenecks: Json | None = None
    choices: list[dict[str, int]] | None = None
    branching: list[int] | None = None
    dead_ends: int | None = None
    bridges: int | None = None
    cut_states: int | None = None
    fixed_pieces: list[str] | None = None
    diameter: Json | None = None


class Census(_Result):
    """Every layout of some piece sets, counted, or the hardest puzzles of a whole game."""

    _headline = ("width", "height", "pieces", "layouts", "solvable", "metric", "limit")

    width: int
    height: int

    name: str | None = None
    goal_pieces: list[str] | None = None
    layouts: int | str | None = None
    solvable: int | None = None
    components: int | None = None
    largest_component: int | None = None
    component_sizes: list[list[int]] | None = None
    distances: list[int] | None = None
    hardest: list[Json] | None = None
    sets: list[Json] | None = None

    pieces: str | None = None
    by_count: list[Json] | None = None
    finished_tasks: int | None = None
    tasks: int | None = None
