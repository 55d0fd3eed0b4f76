"""Positions from the engine, as samples."""

import random

import numpy as np
import torch

from kagetsu import Engine, Game

RULES = ["freestyle", "standard", "renju", "caro", "caro8"]
SIDE = 20


def point_of(name):
    return SIDE * (int(name[1:]) - 1) + ord(name[0]) - ord("a")


def weak_game(rule, size, seed):
    """The position some moves before the end of a quick game, where no move is forced."""
    draw, engine = random.Random(seed), Engine(hash_mib=1)
    near = [(row, column) for row in range(2, 8) for column in range(2, 8)]
    game = Game(draw.sample(near, 5), rule=rule, size=size)
    while not game.is_over and len(game.moves) < 40:
        game.play(engine.search(game, nodes=100).best_move)
    for _ in range(min(draw.randint(6, 14), len(game.moves) - 5)):
        game.undo()
    while np.count_nonzero(engine.policy(game)) < 10:
        game.undo()
    return game


def games_of_all_rules():
    sizes = [15, 20, (9, 13)]
    return [weak_game(RULES[seed % 5], sizes[seed % 3], seed) for seed in range(15)]


def as_samples(games, device):
    """All legal moves are candidates, the first is best, and the other labels are random."""
    words = np.zeros((len(games), 44), np.uint32)
    draw = np.random.default_rng(1)
    for sample, game in zip(words, games, strict=True):
        legal = [point_of(name) for name in game.legal_moves()]
        for colour in range(2):
            for point in legal + [point_of(name) for name in game.moves[colour::2]]:
                sample[SIDE * colour + point // SIDE] |= 1 << point % SIDE
        sample.view(np.float32)[40:42] = draw.random(2)
        sample.view(np.int16)[84:86] = draw.integers(-500, 500), legal[0]
        sample.view(np.uint8)[172:] = *game.size, RULES.index(game.rule), len(game.moves) % 2
    return torch.from_numpy(words.view(np.int32)).to(device)


def roles_of(games, tables):
    return torch.stack([tables.roles[RULES.index(it.rule), len(it.moves) % 2] for it in games])
