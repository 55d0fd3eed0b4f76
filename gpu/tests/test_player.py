import math

import numpy as np
import torch
from positions import SIDE, as_samples, games_of_all_rules, point_of, roles_of

from kagetsu import Engine, Game, solve
from learner import LEAST_WIN, SCORE_SCALE, Learner
from player import pack
from samples import Samples, outcomes, scores, values


def inspect(player, network, games, nodes):
    """The learner, after it has run on the games, and inspection.h's `Findings`."""
    tables = player.tables
    samples, learner = (
        as_samples(games, tables.device),
        Learner(tables, network, roles_of(games, tables), 1),
    )
    learner.run(samples[:, None])
    findings = torch.zeros(len(games), 805, dtype=torch.int32, device=tables.device)
    job = [*player.arena(pack(learner), nodes, 0), samples, findings]
    player.kernels.launch("inspect_sample", job, len(games))
    return learner, findings.cpu().numpy()


def test_the_network_agrees_with_the_engine_and_the_learner(player, network):
    games = games_of_all_rules()
    learner, findings = inspect(player, network, games, nodes=30)
    assert np.abs(findings[:, 0] - learner.outputs[:, 0, 0].cpu().numpy() * SCORE_SCALE).max() < 6
    for game, found in zip(games, findings, strict=True):
        points = np.array([point_of(name) for name in game.legal_moves()])
        expected = np.log(Engine().policy(game)[points // SIDE, points % SIDE])
        assert np.ptp(found[5 + points] / 32 * math.log(2) - expected) < 0.25


def test_a_win_that_the_search_proves_is_one(player, network):
    games = games_of_all_rules()
    _, findings = inspect(player, network, games, nodes=300)
    won = [game for game, found in zip(games, findings, strict=True) if found[3] > LEAST_WIN]
    assert len(won) >= 2
    assert all(solve(game, nodes=1_000_000) for game in won)


def test_fouls_are_the_engines(player, network):
    lines = [
        "h8 a1 i8 a3 j9 a5 j10 a7",
        "d8 a1 f8 a3 h8 a5 j8 a7",
        "d8 a1 e8 a3 f8 a5 h8 a7 i8 a9",
        # The three on the row is false, since both of its fours would be overlines.
        "h8 a1 i8 a3 j9 a5 j10 a7 e8 a9 m8 a11",
    ]
    games = [Game(line, rule="renju") for line in lines]
    _, findings = inspect(player, network, games, nodes=1)
    names = [f"{letter}{number}" for number in range(1, 16) for letter in "abcdefghijklmno"]
    expected = [[point_of(name) for name in names if game.foul(name)] for game in games]
    assert [found[405:].nonzero()[0].tolist() for found in findings] == expected
    assert [bool(fouls) for fouls in expected] == [True, True, True, False]


def test_games_leave_samples_that_the_network_nearly_predicts(player, network, tables):
    games, branches = Samples(50_000, tables.device), Samples(50_000, tables.device)
    learner = Learner(tables, network, tables.roles.flatten()[games.groups], 4)
    played = player.play(player.arena(pack(learner), 10, 0), games, branches)
    assert played == player.warps
    assert 0 < branches.written() < games.written()
    batch = games.draw(4)
    value_loss, _, policy_loss = learner.run(batch)
    assert value_loss < 0.3
    assert policy_loss < 2
    for targets in [values(batch), outcomes(batch)]:
        assert ((targets >= 0) & (targets <= 1)).all()
        assert targets[scores(batch) > LEAST_WIN].min() > 0.99


def test_a_damaged_network_loses_its_match(player, network, tables):
    learner = Learner(tables, network, tables.roles[0], 1)
    whole = pack(learner)
    network.parameters += 0.05 * torch.randn_like(network.parameters)
    losses, draws, wins = player.match(player.arena(whole, 10, 0), pack(learner)).sum(0)
    assert losses + draws + wins == player.warps
    assert losses > 3 * wins
