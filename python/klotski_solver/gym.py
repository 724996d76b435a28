"""Gymnasium environments. Importing this module registers them as "klotski/Puzzle-v0".

The observation is a board's array. An action is an index into the flattened legal move masks of a
board, so `np.unravel_index(action, (pieces, rows, columns))` gives a piece's number less one, and
the cell for its corner. Every action earns -1, and an illegal one leaves the board as it is.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import Counts, refusal, whole
from ._errors import InputError, LimitError
from ._puzzle import PuzzleLike, as_puzzle
from ._settings import Metric
from ._table import DistanceTable

__all__ = ["PuzzleEnv", "PuzzleVectorEnv"]

Boards: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]

# A table of this many layouts takes a few seconds. A larger one is built only for `distance`.
_LARGEST_TABLE = 50_000_000
# Starts are drawn so many at a time, since a draw of one takes nearly as long.
_DRAWN = 1024


class _Rules:
    """What both environments do, to any number of boards."""

    def __init__(
        self,
        puzzle: PuzzleLike,
        distance: Counts | None,
        starts: Iterable[PuzzleLike] | None,
        metric: Metric,
    ) -> None:
        self.puzzle, self.metric = as_puzzle(puzzle), metric
        if distance is not None and starts is not None:
            raise InputError("distance cannot be used with starts")
        given = [self.puzzle] if starts is None else [as_puzzle(start) for start in starts]
        if not given or not all(self.puzzle._inner.is_same_family(it._inner) for it in given):
            raise refusal(
                "starts", starts, "some puzzles with the board, pieces and goal of the puzzle"
            )
        self.starts = np.stack([start.to_array() for start in given])
        # This raises if there is no goal.
        self.puzzle.is_solved(self.starts)

        self.distance, self.table = distance, None
        try:
            most = _LARGEST_TABLE if distance is None else None
            self.table = DistanceTable(self.puzzle, metric=metric, max_states=most)
        except LimitError as error:
            if distance is not None:
                advice = "give starts=generate(puzzle, count, distance=...) instead"
                raise InputError(f"distance needs a table, which does not fit; {advice}") from error
        self.drawn = self.starts[:0]

        self.masks_shape = (len(self.puzzle.marks), *self.puzzle.shape)
        self.observation_space = gymnasium.spaces.Box(0, 255, self.puzzle.shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(int(np.prod(self.masks_shape)))

    def draw(self, count: int, random: np.random.Generator, afresh: bool = False) -> Boards:
        if self.table is None or self.distance is None:
            return self.starts[random.integers(len(self.starts), size=count)]
        if afresh or len(self.drawn) < count:
            seed = int(random.integers(1 << 63))
            self.drawn = self.table.sample(count + _DRAWN, distance=self.distance, seed=seed)
        boards, self.drawn = self.drawn[:count], self.drawn[count:]
        return boards.copy()

    def masks(self, boards: Boards) -> Flags:
        return self.puzzle.legal_move_masks(boards, metric=self.metric).reshape(len(boards), -1)

    def play(self, boards: Boards, masks: Flags, actions: ArrayLike) -> Boards:
        chosen = np.asarray(actions)
        if chosen.shape != (len(boards),) or chosen.dtype.kind not in "iu":
            raise refusal("actions", actions, f"{len(boards)} whole numbers")
        if chosen.min() < 0 or chosen.max() >= masks.shape[1]:
            raise refusal("actions", actions, f"from 0 to {masks.shape[1] - 1}")
        legal, after = masks[np.arange(len(boards)), chosen], boards.copy()
        piece, row, column = np.unravel_index(chosen[legal], self.masks_shape)
        moves = np.stack([piece + 1, row, column], axis=1)
        after[legal] = self.puzzle.step(boards[legal], moves, metric=self.metric)
        return after

    def info(self, boards: Boards, masks: Flags) -> Info:
        distance = {} if self.table is None else {"distance": self.table.distances(boards)}
        return {"action_mask": masks.astype(np.int8), **distance}

    def text(self, board: Boards) -> str:
        return f"{self.puzzle.with_array(board)}\n"


def _render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise refusal("render_mode", mode, '"ansi" or None')
    return mode


class PuzzleEnv(gymnasium.Env[Boards, np.int64]):
    """One board. It starts as the puzzle does, or as one of `starts`, or at some `distance`.

    `info` has the `action_mask`, and the `distance` to the goal if a table of those fits.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        puzzle: PuzzleLike = "classic",
        *,
        distance: Counts | None = None,
        starts: Iterable[PuzzleLike] | None = None,
        metric: Metric = "moves",
        render_mode: str | None = None,
    ) -> None:
        self._rules = _Rules(puzzle, distance, starts, metric)
        self.render_mode = _render_mode(render_mode)
        self.observation_space = self._rules.observation_space
        self.action_space = self._rules.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        super().reset(seed=seed)
        return self._arrive(self._rules.draw(1, self.np_random, afresh=seed is not None))

    def step(self, action: np.int64 | int) -> tuple[Boards, float, bool, bool, Info]:
        board, info = self._arrive(self._rules.play(self._boards, self._masks, np.array([action])))
        return board, -1.0, bool(self._rules.puzzle.is_solved(self._boards)[0]), False, info

    def render(self) -> Any:
        return None if self.render_mode is None else self._rules.text(self._boards[0])

    def _arrive(self, boards: Boards) -> tuple[Boards, Info]:
        self._boards, self._masks = boards, self._rules.masks(boards)
        info = self._rules.info(boards, self._masks)
        return boards[0].copy(), {key: values[0] for key, values in info.items()}


class PuzzleVectorEnv(VectorEnv[Boards, NDArray[np.int64], NDArray[Any]]):
    """Many boards, played as one array. One that has ended starts again on its next step."""

    metadata: dict[str, Any] = {**PuzzleEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        puzzle: PuzzleLike = "classic",
        *,
        distance: Counts | None = None,
        starts: Iterable[PuzzleLike] | None = None,
        metric: Metric = "moves",
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._rules = _Rules(puzzle, distance, starts, metric)
        self.render_mode = _render_mode(render_mode)
        self.num_envs = whole("num_envs", num_envs, least=1, bits=32)
        self._most_steps = (
            np.inf
            if max_episode_steps is None
            else whole("max_episode_steps", max_episode_steps, least=1)
        )
        self.single_observation_space = self._rules.observation_space
        self.single_action_space = self._rules.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        super().reset(seed=seed)
        self._steps = np.zeros(self.num_envs, dtype=np.int64)
        self._have_ended = np.zeros(self.num_envs, dtype=np.bool_)
        return self._arrive(
            self._rules.draw(self.num_envs, self.np_random, afresh=seed is not None)
        )

    def step(self, actions: ArrayLike) -> tuple[Boards, NDArray[np.float64], Flags, Flags, Info]:
        boards, are_new = self._rules.play(self._boards, self._masks, actions), self._have_ended
        boards[are_new] = self._rules.draw(int(are_new.sum()), self.np_random)
        self._steps = np.where(are_new, 0, self._steps + 1)
        solved = self._rules.puzzle.is_solved(boards) & ~are_new
        truncated = self._steps >= self._most_steps
        self._have_ended = solved | truncated
        observed, info = self._arrive(boards)
        return observed, np.where(are_new, 0.0, -1.0), solved, truncated, info

    def render(self) -> Any:
        return None if self.render_mode is None else tuple(map(self._rules.text, self._boards))

    def _arrive(self, boards: Boards) -> tuple[Boards, Info]:
        self._boards, self._masks = boards, self._rules.masks(boards)
        info = self._rules.info(boards, self._masks)
        # By Gymnasium's convention, `_key` tells which environments have the entry `key`.
        have = {f"_{key}": np.ones(self.num_envs, dtype=np.bool_) for key in info}
        return boards.copy(), {**info, **have}


gymnasium.register(
    "klotski/Puzzle-v0",
    entry_point=f"{__name__}:PuzzleEnv",
    vector_entry_point=f"{__name__}:PuzzleVectorEnv",
)
