"""Reading, writing, playing, drawing and pickling one puzzle."""

import copy
import json
import pickle
from xml.etree import ElementTree

import pytest

import klotski_solver as ks

ROWS = ["ABBC", "ABBC", "DEEF", "DGHF", "I..J"]
FIFTEEN = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"


@pytest.mark.parametrize(
    "source", ["classic", "横刀立马", "/".join(ROWS), ROWS, "\n".join(ROWS), "1A9BF0C", "4WVE1"]
)
def test_every_spelling_of_the_classic_is_read(source):
    assert ks.Puzzle(source).code == "1A9BF0C"


@pytest.mark.parametrize("text", ["1A9BF0C\n", "/".join(ROWS), json.dumps({"board": ROWS})])
def test_a_byte_order_mark_is_no_part_of_a_line(text):
    assert ks.Puzzle("\ufeff" + text) == ks.Puzzle(text)


def test_a_puzzle_reads_back_from_what_it_writes():
    for name, puzzle in ks.bundled().items():
        written = [name, puzzle.to_text(), puzzle.to_json(), json.loads(puzzle.to_pieces())]
        assert {ks.Puzzle(source) for source in written} == {puzzle}


def test_a_reader_says_what_it_assumed():
    tiles = ks.Puzzle(FIFTEEN)
    assert (tiles.shape, tiles.legend["F"]) == ((4, 4), "15")
    assert [note["kind"] for note in tiles.notes] == ["goal_assumed"]
    assert ks.Puzzle([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 0, 15]]) == tiles
    assert ks.Puzzle(FIFTEEN, tile_goal="first").goal[0] == ".123"
    with pytest.raises(ks.InputError, match="has been read"):
        ks.Puzzle(tiles, tile_goal="first")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("clasic", 'did you mean "classic"'),
        ("levels/1.txt", r"read\(\) reads a file"),
        (["AB.", "ABC."], "<text>:2:4: this row has 4 cells"),
        ("name: One\nA.\n\nname: Two\nB.", r"use read\(\) for a collection"),
        ("", "no puzzle"),
        (81, "must be a string"),
        ({"board": {1, 2}}, "fit for JSON"),
    ],
)
def test_bad_input_says_why(source, message):
    with pytest.raises(ks.InputError, match=message) as caught:
        ks.Puzzle(source)
    assert isinstance(caught.value, ValueError)


def test_a_position_plays_all_of_its_moves_or_none():
    position = ks.Position("classic")
    assert len(position.legal_moves(metric="steps")) == 4
    with pytest.raises(ks.InputError, match="move 2, A D, is illegal: piece D is in the way"):
        position.play("G down, A down")
    assert (position.board, position.history, position.undo()) == (ROWS, [], None)

    moves = ks.solve("classic").moves
    position.play(moves)
    assert (position.is_solved, position.history) == (True, moves)
    assert position.undo() == moves[-1]
    assert ks.solve(position.to_puzzle()).optimal == 1


@pytest.mark.parametrize(
    "moves",
    ["G DR", ks.Move("G", "DR"), ("G", "DR"), {"piece": "G", "path": "DR"}, ["G D", ("G", "R")]],
)
def test_every_spelling_of_a_move_is_played(moves):
    position = ks.Position("classic")
    position.play(moves)
    assert position.board[4] == "I.GJ"


def test_a_pickle_keeps_the_notes_the_legend_and_a_hidden_gate():
    tiles = pickle.loads(pickle.dumps(ks.Puzzle(FIFTEEN)))
    assert (tiles, tiles.legend["F"], len(tiles.notes)) == (ks.Puzzle(FIFTEEN), "15", 1)

    position = ks.Position("A-.\nB..\ngoal:\n..A\n...")
    position.play("A R")
    assert pickle.loads(pickle.dumps(position.to_puzzle())) == position.to_puzzle()
    other = copy.copy(position)
    assert other.undo() == ("A", "R")
    assert (other.board[0], position.board[0]) == ("A-.", ".A.")


def test_a_pickle_of_version_1_is_read_and_a_later_one_is_refused():
    stored = (
        b"ccopyreg\n__newobj__\n(cklotski_solver\nPuzzle\ntR(I%d\n"
        b'V{"version":1,"name":"One","par":1,"par_metric":null,"board":"A-","gates":[1],'
        b'"setup":{"goal":".A"},"notes":[]}\ntb.'
    )
    assert pickle.loads(stored % 1) == ks.Puzzle("name: One\npar: 1\nA-\ngoal:\n.A")
    with pytest.raises(ks.InputError, match="version 2"):
        pickle.loads(stored % 2)


def test_a_notebook_gets_pictures_in_which_a_name_stays_text():
    name = "<script>&"
    puzzle = ks.Puzzle({"name": name, "board": ROWS})
    solution = ks.solve(puzzle)
    for drawn in (puzzle, ks.Position(puzzle), solution):
        picture = ElementTree.fromstring(drawn._repr_svg_())
        assert picture.tag.endswith("}svg")
        assert name in picture.itertext()
    assert "<animateTransform" in solution._repr_svg_()
    assert "81. B" in solution.to_svg(strip=True, columns=9)
    assert pickle.loads(pickle.dumps(solution)).to_svg() == solution.to_svg()


@pytest.mark.parametrize("encoding", ["latin_1", "cp850", "mac_roman", "utf_16_le", "utf-32"])
def test_an_encoding_may_have_its_python_name(tmp_path, encoding):
    file = tmp_path / "level.txt"
    file.write_bytes("name: Rätsel\n1A9BF0C".encode(encoding))
    assert ks.read(file, encoding=encoding)[0].name == "Rätsel"
    with pytest.raises(ks.InputError, match="encoding="):
        ks.read(file)[0]


def test_verify_can_do_without_a_search():
    verdict = ks.verify("2,0,3/1,4,5/7,8,6", "LDRRD", search=False)
    assert (verdict.reaches_goal, verdict.optimal, verdict.length["steps"]) == (True, None, 5)


def test_text_keeps_a_gate_under_a_piece():
    position = ks.Position("A-.\ngoal:\n..A")
    position.play("A R")
    puzzle = position.to_puzzle()
    assert ks.Puzzle(puzzle.to_text()) == ks.Puzzle(puzzle.to_json()) == puzzle
