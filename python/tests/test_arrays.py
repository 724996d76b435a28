"""Graphs and tables as arrays."""

import numpy as np
import pandas as pd
import pytest

import klotski_solver as ks


@pytest.fixture(scope="module")
def graph():
    return ks.graph("classic")


@pytest.fixture(scope="module")
def table():
    return ks.DistanceTable("classic")


def test_a_board_has_its_documented_encoding():
    puzzle = ks.Puzzle("AAB\n#C.\n-..")
    assert puzzle.to_array().tolist() == [[3, 3, 1], [255, 2, 0], [0, 0, 0]]
    assert puzzle.marks == "BCA"
    assert puzzle.with_array([[2, 0, 0], [255, 1, 0], [0, 3, 3]]).board == ["C..", "#B.", "-AA"]


def test_a_graph_agrees_with_an_exploration(graph):
    found = ks.explore("classic", stats=True)
    assert (graph.boards.shape, graph.edges.shape) == ((found.states, 5, 4), (found.edges, 2))
    assert np.bincount(graph.from_start).tolist() == found.layers
    assert np.bincount(graph.to_goal).tolist() == found.goal_distances
    assert np.array_equal(graph.boards[0], graph.puzzle.to_array())
    assert ks.graph("AB.\ngoal:\n..A").to_goal.tolist() == [-1, -1, -1]


def test_an_edges_move_leads_from_its_first_board_to_its_second(graph):
    for (source, target), (piece, row, column) in zip(
        graph.edges[::97], graph.moves[::97], strict=True
    ):
        board = graph.boards[source].copy()
        cells = np.argwhere(board == piece)
        board[board == piece] = 0
        board[tuple((cells - cells.min(axis=0) + [row, column]).T)] = piece
        assert np.array_equal(graph.puzzle.with_array(board).to_array(), graph.boards[target])


def test_a_table_agrees_with_the_graph(graph, table):
    assert np.array_equal(table.distances(graph.boards), graph.to_goal)

    masks = table.best_move_masks(graph.boards)
    sources, targets = graph.edges.T
    pieces, rows, columns = graph.moves.T
    gains = graph.to_goal[sources] - graph.to_goal[targets]
    assert np.array_equal(masks[sources, pieces - 1, rows, columns], gains == 1)
    assert masks.sum() == np.count_nonzero(gains)


def test_a_table_answers_single_puzzles_as_a_search_does(table):
    assert (table.distance("classic"), table.best_moves("classic")) == (81, ks.hint("classic").next)
    assert table.solution("classic") == ks.solve("classic").moves
    with pytest.raises(ks.InputError, match="not those of the table"):
        table.distance("pennant")

    stuck = ks.DistanceTable("AB.\ngoal:\n..A")
    assert (stuck.distance(stuck.puzzle), stuck.solution(stuck.puzzle)) == (None, None)
    assert stuck.distances([stuck.puzzle.to_array()]).tolist() == [-1]
    assert not stuck.best_move_masks([stuck.puzzle.to_array()]).any()


def test_boards_may_have_any_integer_type_and_any_strides(graph, table):
    boards, expected = graph.boards[::-500], graph.to_goal[::-500]
    for form in (boards, boards.astype(">i8"), np.asfortranarray(boards), boards.tolist()):
        assert np.array_equal(table.distances(form), expected)
    assert np.array_equal(table.distances(boards[:, :, ::-1]), expected)
    assert (table.distances([]).shape, table.best_move_masks([]).shape) == ((0,), (0, 10, 5, 4))


def test_a_sample_follows_its_distances_and_its_seed(table):
    boards = table.sample(1000, distance=40, seed=1)
    assert (boards.shape, set(table.distances(boards))) == ((1000, 5, 4), {40})
    assert not np.array_equal(boards, table.sample(1000, distance=40, seed=2))
    other = ks.DistanceTable("classic", threads=3)
    assert np.array_equal(boards, other.sample(1000, distance=40, seed=1))

    boards = table.sample(2000, distance=[3, range(10, 15, 2), range(500, 10**9)])
    assert set(table.distances(boards)) == {3, 10, 12, 14}


def test_a_sample_with_no_seed_is_a_new_draw(table: ks.DistanceTable) -> None:
    assert not np.array_equal(table.sample(100), table.sample(100))
    assert np.array_equal(table.sample(100, seed=0), table.sample(100, seed=0))


def test_a_sample_without_replacement_can_take_every_layout(table):
    count = table.histogram.sum()
    assert (table.layouts, count) == (65_880, ks.census("classic").solvable)
    assert len({board.tobytes() for board in table.sample(count, replace=False)}) == count
    with pytest.raises(ks.InputError, match=f"there are {count}"):
        table.sample(count + 1, replace=False)
    with pytest.raises(ks.InputError, match="there are 0"):
        table.sample(1, distance=500)
    with pytest.raises(ks.LimitError, match="memory"):
        table.sample(2**60)


def spoilt(boards, value):
    boards = boards.astype(np.int64)
    boards[3, 0, 1] = value
    return boards


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda boards: spoilt(boards, 0), r"boards\[3\]: piece 10 covers 3 cells, and not 4"),
        (lambda boards: spoilt(boards, 11), r"boards\[3\]: the cell at 0,1 holds 11"),
        (lambda boards: spoilt(boards, 266), r"boards\[3\]: the cell at 0,1 holds 266"),
        (lambda boards: spoilt(boards, -1), r"boards\[3\]: the cell at 0,1 holds -1"),
        (lambda boards: boards.astype(float), r"boards\[0\]: its type is float64"),
        (lambda boards: [*boards[:2], boards[2] / 1], r"boards\[2\]: its type is float64"),
        (lambda boards: boards.reshape(-1, 4, 5), r"boards\[0\]: its shape is \(4, 5\)"),
        (lambda boards: [*boards[:2], boards[2, 1:]], r"boards\[2\]: its shape is \(4, 4\)"),
        (lambda boards: [boards[0], [[1], []]], r"boards\[1\]: its rows differ"),
        (lambda boards: boards[0], r"must have \(n, 5, 4\)"),
        (lambda boards: None, r"must have \(n, 5, 4\)"),
    ],
)
def test_a_bad_board_is_named(spoil, message, graph, table):
    for question in (table.distances, table.best_move_masks):
        with pytest.raises(ks.InputError, match=message):
            question(spoil(graph.boards[:6]))


def test_a_graph_is_written_for_other_tools(tmp_path):
    graph = ks.graph("rush-1")
    graph.write(tmp_path / "graph.csv")
    edges = pd.read_csv(tmp_path / "graph.edges.csv")
    assert np.array_equal(edges[["source", "target"]], graph.edges)
    graph.write(tmp_path / "graph.graphml")
    assert (tmp_path / "graph.graphml").read_text().count("<node ") == len(graph)
    with pytest.raises(ks.InputError, match="ends in"):
        graph.write(tmp_path / "graph.pdf")
