import math
import os
import signal
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest

import kagetsu
from kagetsu import Engine, Game

ROOT = Path(__file__).parents[3]
PROGRAM = os.environ.get("KAGETSU", ROOT / "target/debug/kagetsu")
HARD_TO_SOLVE = "q1 o5 r4 r1 p3 q4 m5 p6 n4 o3 o6 q7 p8 r7 q6 r8 s9 q9 p10"
OPEN = Game("h8 h9 j10", rule="renju")
WON = Game("h8 h9 i9 a1 j8 a15", rule="renju")


def test_the_bench_has_the_native_signature():
    engine, signature = Engine(hash_mib=16), 0
    for row in (ROOT / "src/app/cli/bench.txt").read_text().splitlines():
        rule, size, *moves = row.split()
        engine.clear()
        found = engine.search(Game(moves, rule=rule, size=size), depth=9)
        text = f"{found.best_move:<3} {found.lines[0].score:>6} {found.nodes:>9} nodes"
        signature = zlib.crc32(text.encode(), signature)
    native = subprocess.check_output([PROGRAM, "bench", "--depth", "9"], text=True)
    assert native.endswith(f"signature {signature:08x}\n")


def test_a_search_tells_its_progress_and_its_lines():
    depths = []
    found = Engine().search(OPEN, depth=4, lines=3, progress=lambda it: depths.append(it.depth))
    assert depths == [1, 2, 3, 4]
    assert len({line.moves[0] for line in found.lines}) == 3
    assert found.win_rate == max(line.win_rate for line in found.lines)


def test_an_exception_of_the_callback_ends_the_search():
    engine = Engine(threads=2)
    with pytest.raises(ZeroDivisionError):
        engine.search(OPEN, time=math.inf, progress=lambda _: 1 / 0)
    with pytest.raises(RuntimeError, match="already searching"):
        engine.search(OPEN, time=math.inf, progress=lambda _: engine.clear())
    assert engine.search(OPEN, nodes=100).best_move in OPEN.legal_moves()


@pytest.mark.parametrize(
    "work",
    [
        lambda: Engine().search(OPEN, time=math.inf),
        lambda: Engine().play(OPEN, time=math.inf),
        lambda: Engine().play(Game("h8 h9 j10", procedure="soosorv-8"), time=1e6),
        lambda: kagetsu.solve(Game(HARD_TO_SOLVE, size=20), time=math.inf),
        lambda: kagetsu.review(Game("h8 i9 j8 g8 i7 k9 j9"), time=1e6),
    ],
)
def test_another_thread_runs_during_a_search_and_ctrl_c_stops_it(work, request):
    # A shell starts a background job with Ctrl-C ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    ctrl_c = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    request.addfinalizer(ctrl_c.cancel)
    ctrl_c.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    assert len(OPEN.moves) == 3


def test_a_higher_level_wins_under_a_procedure():
    game, engines = Game(procedure="swap2"), [Engine(1, seed=1), Engine(7, seed=1)]
    while not game.is_over:
        engines[game.actor].play(game, nodes=1000)
    assert game.seat_of(game.winner) == 1


def test_the_policy_is_laid_out_as_the_board():
    policy = Engine().policy(Game("d2 l9 e2 l7 f2", size=(12, 9)))
    assert (policy.shape, policy[1, 3]) == ((9, 12), 0)
    assert policy.sum() == pytest.approx(1)
    likeliest = {divmod(index, 12) for index in policy.argsort(axis=None)[-2:]}
    assert likeliest == {(1, 2), (1, 6)}, "c2 and g2 stop the three"
    block = Engine().policy(Game("b1 a1 c1 o15 d1 o13 e1"))
    assert np.argwhere(block).tolist() == [[0, 5]]


def test_a_network_comes_from_bytes():
    network = (ROOT / "nets/kagetsu.knet").read_bytes()
    assert np.array_equal(Engine(network=network).policy(OPEN), Engine().policy(OPEN))


def test_a_win_is_solved_and_its_proof_checked():
    assert kagetsu.solve(WON, "vcf").verdict == "no-win"
    assert not kagetsu.solve(OPEN, nodes=10)
    solution = kagetsu.solve(WON, proof=True)
    proven = kagetsu.verify(solution.proof)
    assert (bool(solution), proven.winner) == (True, "black")
    assert np.array_equal(proven.game.to_array(), WON.to_array())
    with pytest.raises(ValueError, match="the proof fails: after"):
        kagetsu.verify(solution.proof.replace(b'"j8"', b'"o15"', 1))


def test_the_example_plays_the_levels():
    script = Path(__file__).parents[1] / "examples/agent.py"
    assert subprocess.check_output([sys.executable, script, "2"], text=True).startswith("level 1: ")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Engine(11), "1 to 10"),
        (lambda: Engine(threads=0), "threads"),
        (lambda: Engine(hash_mib=-1), "hash_mib"),
        (lambda: Engine(network=b"junk"), "not a Kagetsu network"),
        (lambda: Engine().search(OPEN, time=math.nan), "time"),
        (lambda: Engine().search(OPEN, nodes=0), "nodes"),
        (lambda: Engine().search(OPEN, depth=10**6), "depth"),
        (lambda: Engine().search(OPEN, lines=0), "lines"),
        (lambda: Engine().search(Game("pass pass")), "game is over"),
        (lambda: Engine().play(Game("pass pass")), "game is over"),
        (lambda: Engine().policy(Game("pass pass")), "game is over"),
        (lambda: kagetsu.solve(OPEN, "mate"), "vcf and vct"),
        (lambda: kagetsu.verify(b""), "not a Kagetsu proof"),
        (lambda: kagetsu.review(Game()), "no moves"),
    ],
)
def test_bad_arguments_name_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("time", [1e-12, 1e15, 1.8e19, 1e300])
def test_any_time_is_taken(time):
    assert Engine().search(OPEN, time=time, nodes=50).nodes > 0
    assert Engine().play(Game(procedure="swap2"), time=time, nodes=50)
    assert kagetsu.solve(OPEN, time=time, nodes=50).verdict == "unknown"
    assert len(kagetsu.review(WON, time=time, nodes=50).win_rates) == 7
