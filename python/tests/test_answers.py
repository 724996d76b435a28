"""Every solution, varied packs, moves on arrays and bare pictures."""

import numpy as np
import pytest

import klotski_solver as ks


def test_steps_follow_the_edges_of_a_graph():
    graph = ks.graph("classic")
    puzzle, before = graph.puzzle, graph.boards[graph.edges[:, 0]]
    assert np.array_equal(puzzle.step(before, graph.moves), graph.boards[graph.edges[:, 1]])
    masks = puzzle.legal_move_masks(graph.boards)
    assert np.array_equal(masks.sum(axis=(1, 2, 3)), np.bincount(graph.edges.reshape(-1)))
    assert not (ks.DistanceTable(puzzle).best_move_masks(graph.boards) & ~masks).any()
    assert np.array_equal(puzzle.is_solved(graph.boards), graph.to_goal == 0)
    assert puzzle.legal_move_masks(graph.boards[:1], metric="steps").sum() == 4
    assert puzzle.step(graph.boards[:0], []).shape == (0, 5, 4)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([[1, 4, 1], [10, 1, 1]], r"boards\[1\]: no legal move takes piece 10 to 1,1"),
        ([[1, 4, 1], [1, 3, 5]], r"boards\[1\]: no legal move"),
        ([[1, 4, 1], [65537, 4, 1]], r"moves\[1\]"),
        ([[1, 4, 1]], "must have"),
        ([[1.0, 4, 1]] * 2, "integers"),
    ],
)
def test_a_bad_move_is_named(moves, cause):
    puzzle = ks.Puzzle("classic")
    with pytest.raises(ks.InputError, match=cause):
        puzzle.step([puzzle.to_array()] * 2, moves)


def test_every_solution_and_every_exit():
    solutions = list(ks.solve_all("classic"))
    assert (len(set(map(tuple, solutions))), solutions[0]) == (256, ks.solve("classic").moves)
    farthest = ks.explore("classic", solutions=True).exits[-1]
    assert ks.verify("classic", farthest["solution"], search=False).length["moves"] == 115
    assert ks.solve("classic", to=farthest["board"]).optimal == 115
    assert len(next(ks.solve_all("classic", to=farthest["board"]))) == 115
    with pytest.raises(ks.LimitError):
        ks.solve_all("classic", max_states=100)


def test_varied_packs():
    first = ks.generate("4x4", 10, distance=range(5, 9), overlap=50)
    assert not any(row["findings"] for row in ks.batch(first, overlap=50))
    second = ks.generate("4x4", 10, distance=range(5, 9), empty=2, exclude=first)
    sides = [{row["component"] for row in ks.batch(pack, explore=True)} for pack in (first, second)]
    assert sides[0].isdisjoint(sides[1])
    with pytest.raises(ks.InputError, match="has only"):
        ks.generate("classic", 20, distance=81, overlap=10, strict=True)
    assert [level.par for level in ks.generate("fifteen-1", 2, distance=12)] == [12, 12]


def test_a_count_needs_no_goal():
    assert ks.census("4x4", count_only=True).layouts == 453_024
    assert ks.census("3x4", count_only=True).layouts == ks.census("3x4", goal=(0, 0)).layouts


def test_a_bare_picture_has_no_name():
    puzzle = ks.Puzzle("classic")
    assert "Classic" in puzzle.to_svg()
    assert "Classic" not in puzzle.to_svg(bare=True)
    assert "<text" not in puzzle.to_svg(black_and_white=True, letters=False)
