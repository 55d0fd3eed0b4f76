"""Pits an agent of your own against the levels, until it loses to one: python agent.py [GAMES]"""

import sys

import numpy as np

import kagetsu

ADVISER = kagetsu.Engine()
RANDOM = np.random.default_rng(1)


def agent(game: kagetsu.Game) -> tuple[int, int]:
    """Put yours here. This one draws a move from the network's policy, and never looks ahead."""
    weights = ADVISER.policy(game).astype(np.float64) ** 2
    index = RANDOM.choice(weights.size, p=weights.ravel() / weights.sum())
    return divmod(int(index), len(weights[0]))


def points(level: int, number: int) -> float:
    """Play one game, as Black if its number is even."""
    game, engine = kagetsu.Game(rule="standard"), kagetsu.Engine(level, seed=number)
    while not game.is_over:
        if game.actor == number % 2:
            game.play(agent(game))
        else:
            engine.play(game, time=0.1)
    return 0.5 if game.winner is None else float(game.seat_of(game.winner) == number % 2)


def main(games: int) -> None:
    for level in range(1, 11):
        score = sum(points(level, number) for number in range(games))
        print(f"level {level}: {score:g} of {games}")
        if score < games / 2:
            break


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
