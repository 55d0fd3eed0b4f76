import doctest
import re
from pathlib import Path

import pytest

import kagetsu
from kagetsu import Game, Record

MISSED = "h8 a3 i8 a4 j8 a5 o1 a6 a7 a2"


@pytest.mark.parametrize("ending", ["sgf", "lib", "psq", "txt"])
def test_a_game_survives_each_format(tmp_path, ending, recwarn):
    kagetsu.dump(Game("h8 h9 i9"), tmp_path / f"棋.{ending}")
    assert kagetsu.load(tmp_path / f"棋.{ending}")[0].game().moves == ["h8", "h9", "i9"]
    assert len(list(tmp_path.iterdir())) == 1


def test_names_results_comments_and_variations_are_kept():
    [record] = kagetsu.loads("(;PW[曹冬]EV[Cup]RE[W+R];B[hh](;W[hg]C[直止])(;W[ig]))")
    record.black, record.rule = "中村]茂", "renju"
    data = kagetsu.dumps([record, Record(Game(MISSED), white="Me")])
    first, second = kagetsu.loads(data)
    assert (first.black, first.white, first.event) == ("中村]茂", "曹冬", "Cup")
    assert (first.rule, first.result, first.comments) == ("renju", "White wins", ["", "", "直止"])
    assert (second.black, second.white, second.result) == (None, "Me", "White wins")
    assert b"W[ig]" in data


def test_what_is_left_out_is_a_warning():
    with pytest.warns(kagetsu.RecordWarning, match="h8 is occupied"):
        assert kagetsu.loads("h8 h9 h8 i9")[0].game().moves == ["h8", "h9"]


def test_a_failure_is_named_and_leaves_the_old_file(tmp_path):
    path = tmp_path / "old.lib"
    path.write_bytes(b"old")
    with pytest.raises(ValueError, match="15x15 only"):
        kagetsu.dump(Game("a1", size=9), path)
    assert path.read_bytes() == b"old"
    with pytest.raises(ValueError, match="sgf, lib, psq and moves"):
        kagetsu.dump(Game("a1"), tmp_path / "game.pdf")
    with pytest.raises(ValueError, match="no encoding"):
        kagetsu.load(path, encoding="klingon")
    with pytest.raises(ValueError, match="empty"):
        kagetsu.loads(b"")
    with pytest.raises(FileNotFoundError):
        kagetsu.load(tmp_path / "missing.sgf")


def test_a_review_finds_the_losing_move():
    review = kagetsu.review(Record(Game(MISSED), black="Ann"), nodes=2000)
    assert review.conclusion.startswith("Ann lost the game at move 7")
    assert review.win_rates[6] > 0.99 > 0.01 > review.win_rates[7]
    assert review.to_dict()["moves"][6]["mark"] == "losing-move"
    assert "losing move" in review.to_record().comments[7]
    assert review.to_html().startswith("<!DOCTYPE html>")


def test_the_manual_is_right(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 10) == (0, True)
