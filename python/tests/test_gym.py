"""The Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import klotski_solver as ks
import klotski_solver.gym

ID = "klotski/Puzzle-v0"


@pytest.mark.parametrize(
    "keywords", [{}, {"distance": range(1, 20), "metric": "steps"}, {"puzzle": "fifteen-1"}]
)
def test_gymnasiums_checker_passes(keywords):
    check_env(gymnasium.make(ID, **keywords).unwrapped)


def test_the_best_moves_end_an_episode():
    env, table = gymnasium.make(ID, puzzle="classic"), ks.DistanceTable("classic")
    board, info = env.reset()
    assert np.array_equal(env.step(int(info["action_mask"].argmin()))[0], board)
    for left in range(80, -1, -1):
        board, reward, ended, _, info = env.step(table.best_move_masks([board]).argmax())
        assert (reward, ended, info["distance"]) == (-1, left == 0, left)


def test_a_vector_environment_starts_again_after_an_end():
    envs = gymnasium.make_vec(ID, num_envs=64, distance=range(1, 4), max_episode_steps=2)
    table = ks.DistanceTable("classic")
    assert isinstance(envs, klotski_solver.gym.PuzzleVectorEnv)
    boards, info = envs.reset(seed=1)
    assert np.array_equal(boards, envs.reset(seed=1)[0])
    ended, steps = np.zeros(64, dtype=bool), np.zeros(64)
    for _ in range(8):
        before = info["distance"]
        actions = table.best_move_masks(boards).reshape(64, -1).argmax(axis=1)
        boards, rewards, solved, truncated, info = envs.step(actions)
        steps = np.where(ended, 0, steps + 1)
        assert boards in envs.observation_space
        assert np.array_equal(info["distance"][~ended], before[~ended] - 1)
        assert set(info["distance"][ended]) <= {1, 2, 3}
        assert np.array_equal(rewards, np.where(ended, 0, -1))
        assert np.array_equal(solved, info["distance"] == 0)
        assert np.array_equal(truncated, steps == 2)
        ended = solved | truncated


def test_a_large_puzzle_starts_from_a_pack():
    starts = ks.generate("fifteen-1", 3, distance=5)
    board, info = gymnasium.make(ID, puzzle="fifteen-1", starts=starts).reset(seed=0)
    assert "distance" not in info
    assert ks.solve(starts[0].with_array(board)).optimal == 5
    with pytest.raises(ks.InputError, match="give starts"):
        gymnasium.make(ID, puzzle="fifteen-1", distance=5)
