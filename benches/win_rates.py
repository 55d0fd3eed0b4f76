"""The win rates that the engine states, beside the results of its own games, for each colour.

It fails if they are more than 3 points apart in any fifth of the range.
Usage: python benches/win_rates.py RULE GAMES [NETWORK] [--size SIDE] [--seed FIRST]
"""

import argparse
import random
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path

from kagetsu import Engine, Game

NODES, BAR = 20_000, 0.03
# A game is drawn when this part of the board is filled: 170 stones on 15x15.
FULL = 0.756

# For a colour and a fifth: the positions, and the sums of the stated rates and of the results.
Sums = dict[tuple[str, int], tuple[int, float, float]]


def opening(rule: str, size: int, engine: Engine, draw: random.Random) -> Game:
    """3 to 6 stones, half the time about the centre, which leave neither side above 85%."""
    bottom = left = (size - 7) // 2
    if draw.random() >= 0.5:
        bottom, left = draw.randrange(size - 6), draw.randrange(size - 6)
    near = [(bottom + row, left + column) for row in range(7) for column in range(7)]
    while True:
        game = Game(draw.sample(near, draw.randint(3, 6)), rule=rule, size=size)
        if 0.15 < engine.search(game, nodes=NODES // 10).win_rate < 0.85:
            return game


def play(rule: str, size: int, network: bytes | None, seed: int) -> Sums:
    engine = Engine(hash_mib=4, network=network)
    game = opening(rule, size, engine, random.Random(seed))
    stated = defaultdict(list)
    while not game.is_over and len(game.moves) < int(FULL * size * size):
        found = engine.search(game, nodes=NODES)
        # A proof is no estimate, and a forced move is hardly searched.
        if found.lines[0].plies_to_five is None and found.nodes >= NODES // 2:
            stated[game.side, min(int(5 * found.win_rate), 4)].append(found.win_rate)
        game.play(found.best_move)
    result = {None: 0.5, "black": 1.0, "white": 0.0}[game.winner]
    return {
        key: (len(rates), sum(rates), len(rates) * (result if key[0] == "black" else 1 - result))
        for key, rates in stated.items()
    }


def meets(key: tuple[str, int], games: list[Sums]) -> bool:
    parts = [game[key] for game in games if key in game]
    count, stated, won = map(sum, zip(*parts, strict=True))
    gap = (stated - won) / count
    # The positions of a game share its result, so the interval is over games.
    error = 1.96 * sum((part[1] - part[2] - gap * part[0]) ** 2 for part in parts) ** 0.5 / count
    print(f"{key[0]}: stated {stated / count:.1%}, won {won / count:.1%}, {gap:+.1%} ±{error:.1%}")
    return abs(gap) <= BAR


def main() -> bool:
    parser = argparse.ArgumentParser()
    parser.add_argument("rule")
    parser.add_argument("games", type=int)
    parser.add_argument("network", type=Path, nargs="?")
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0, help="that of the first game")
    given = parser.parse_args()
    network = given.network.read_bytes() if given.network else None
    seeds = range(given.seed, given.seed + given.games)
    with ThreadPoolExecutor(cpu_count()) as threads:
        games = list(threads.map(partial(play, given.rule, given.size, network), seeds))
    verdicts = [meets(key, games) for key in sorted(set().union(*games))]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
