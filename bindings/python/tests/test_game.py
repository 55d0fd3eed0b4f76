import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

from kagetsu import Game


def test_a_game_is_played_judged_and_taken_back():
    game = Game("f8 a1 g8 a3 h6 a5 h7 a7", rule="renju")
    assert (game.side, game["f8"], game["a1"], game["h8"]) == ("black", "black", "white", None)
    assert game.foul("h8") == "double three"
    assert len(game.legal_moves()) == 225 - 8 - 1
    game.play("h8")
    assert (game.is_over, game.winner, game.legal_moves()) == (True, "white", [])
    game.undo()
    game.play("pass")
    assert (game.moves[-2:], game.winner) == (["a7", "pass"], None)
    with pytest.raises(IndexError):
        Game().undo()


def test_the_array_has_a_row_for_each_row():
    game = Game(["a1", (np.int64(5), np.int64(8))], size=(9, 6))
    stones = game.to_array()
    assert (stones.shape, stones.dtype, game.moves) == ((6, 9), np.int8, ["a1", "i6"])
    assert (stones[0, 0], stones[5, 8], np.count_nonzero(stones)) == (1, -1, 2)


def test_a_procedure_tells_who_is_to_do_what():
    game = Game("h8 h9 j10", procedure="swap2")
    assert (game.rule, game.actor, game.is_opening) == ("standard", 1, True)
    assert "swap or stay" in game.task
    game.play("swap")
    assert (game.seat_of("black"), game.actor, game.is_opening) == (1, 0, False)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
@pytest.mark.parametrize(
    "game",
    [
        Game(rule="caro8", size=26),
        Game("h8 h9 h10 swap h7 declare:2 stay g8", procedure="soosorv-8"),
        Game.set_up("a1 a2 a3", ["b2"], side="white", size="7x5"),
    ],
)
def test_a_copy_is_equal_and_its_own(game, clone):
    twin = clone(game)
    assert (repr(twin), str(twin), twin.steps) == (repr(game), str(game), game.steps)
    twin.play("e5")
    assert twin.task != game.task


def test_it_draws_itself_in_a_notebook():
    picture = ElementTree.fromstring(Game("h8 i9")._repr_svg_())
    assert [it.get("r") for it in picture.iter() if it.tag.endswith("circle")].count("18") == 2


@pytest.mark.parametrize(
    ("make", "kind", "cause"),
    [
        (lambda: Game(rule="chess"), ValueError, "freestyle"),
        (lambda: Game(size=4), ValueError, "5 to 26"),
        (lambda: Game(size=(15, -1)), ValueError, "5 to 26"),
        (lambda: Game(size=5, procedure="rif"), ValueError, "too small"),
        (lambda: Game("h8 h8"), ValueError, "h8 is occupied"),
        (lambda: Game("h8 what"), ValueError, "what"),
        (lambda: Game("a1", procedure="rif"), ValueError, "on the centre"),
        (lambda: Game("pass", procedure="swap2"), ValueError, "pass is not allowed"),
        (lambda: Game().play((15, 0)), ValueError, "off the board"),
        (lambda: Game().play((-1, 99)), ValueError, "off the board"),
        (lambda: Game().play(3.5), TypeError, "3.5"),
        (lambda: Game().play(""), ValueError, "no move"),
        (lambda: Game()["z26"], ValueError, "off the board"),
        (lambda: Game.set_up("a1", "a1"), ValueError, "occupied"),
    ],
)
def test_bad_arguments_name_the_cause(make, kind, cause):
    with pytest.raises(kind, match=cause):
        make()
