import pytest
import torch
from positions import RULES, SIDE, as_samples, games_of_all_rules, roles_of
from torch.nn.functional import cross_entropy, pad

from improve import elo
from kagetsu import Engine
from learner import Learner, apply_heads
from network import FILTER, Network
from samples import Samples
from trainer import train


def standing_in(values, exact):
    """`exact`, with the gradient of `values`."""
    return values + (exact - values).detach()


def slow_gradient(learner, games, samples):
    """The twin of learn.cu. It takes each point's rows from it, which test_player.py checks."""
    tables, parameters = learner.tables, learner.network.parameters.clone().requires_grad_()
    factors, heads = Network.parts(parameters)
    heads = standing_in(heads[0] + heads[1:], learner.network.heads())[learner.roles]
    rows = standing_in(factors[tables.factors_of.long()].sum(2).flatten(1), learner.rows / 64)
    most = torch.where(tables.is_blank, 0, 63)[:, None]
    rows.register_hook(lambda it: it * torch.where(it > 0, learner.rows > -63, learner.rows < most))
    boards = []
    for game, rows_at in zip(games, learner.rows_at.view(-1, SIDE, SIDE, 4), strict=True):
        width, height = game.size
        numbers = rows_at[:height, :width].long() & 0xFFFF
        sums = rows[tables.first_rows[RULES.index(game.rule)] + numbers].sum(2)
        board = torch.where((sums > 0) & (sums < 127 / 64), sums, sums.detach().clamp(0, 127 / 64))
        board = board.roll(32 * (len(game.moves) % 2), -1)
        boards.append(pad(board, (0, 0, 0, SIDE - width, 0, SIDE - height)))
    channels = torch.stack(boards)
    outputs, mixes = apply_heads(
        heads, channels.view(-1, 4, 5, 4, 5, 64).sum((2, 4)).view(-1, 1, 16, 64)
    )

    def ring(*steps):
        padded = pad(channels, (0, 0, 1, 1, 1, 1))
        total = sum(padded[:, y : y + SIDE, x : x + SIDE] for y, x in steps)
        return standing_in(total / 2, (total * 32).ceil() / 64)

    centre, straight, diagonal, bias = FILTER.of(heads)[:, :, None, None].unbind(1)
    filtered = centre * channels + straight * ring((0, 1), (1, 0), (1, 2), (2, 1))
    filtered = filtered + diagonal * ring((0, 0), (0, 2), (2, 0), (2, 2)) + bias
    logits = (filtered.relu() * mixes[:, None]).sum(-1).flatten(1)
    bits = torch.arange(SIDE, device=samples.device)
    is_candidate = (samples[:, :SIDE] & samples[:, SIDE : 2 * SIDE])[..., None] >> bits & 1
    logits = logits.masked_fill(is_candidate.flatten(1) == 0, -1e9)
    losses = cross_entropy(logits, (samples[:, 42] >> 16).long(), reduction="none")
    output_gradients, _ = learner.judge(samples[:, None])
    ((output_gradients * outputs).sum() + learner.policy_weights.flatten() @ losses).backward()
    return parameters.grad


def test_the_gradient_matches_its_slow_twin(tables, network):
    games = games_of_all_rules()
    samples = as_samples(games, tables.device)
    learner = Learner(tables, network, roles_of(games, tables), 1)
    learner.run(samples[:, None])
    slow_factors, slow_heads = Network.parts(slow_gradient(learner, games, samples))
    factors, heads = Network.parts(learner.gradient)
    assert (factors - slow_factors).norm() < 0.001 * slow_factors.norm()
    is_free = (network.least < network.heads()) & (network.heads() < network.most)
    assert ((heads - slow_heads)[1:] * is_free).norm() < 0.001 * slow_heads.norm()


def test_training_fits_its_samples_and_the_engine_opens_the_result(tables, network, tmp_path):
    games = games_of_all_rules()[:1]
    samples = Samples(44, tables.device)
    samples.words[:], samples.pools[:, 2] = as_samples(games, tables.device), 1
    samples.groups = samples.groups[:1]
    learner = Learner(tables, network, roles_of(games, tables), 4)
    before = learner.run(samples.draw(4))
    train(learner, samples, samples, steps=10, rate=0.03)
    # The swings' target moves with the value, so their loss need not fall.
    value_change, _, policy_change = learner.run(samples.draw(4)) - before
    assert value_change < 0
    assert policy_change < 0
    network.save(tmp_path / "new.knet")
    engine = Engine(network=(tmp_path / "new.knet").read_bytes())
    assert engine.policy(games[0])[0, 0] > Engine().policy(games[0])[0, 0]


def test_a_network_is_saved_as_it_was_read_and_a_damaged_one_is_refused(
    network, network_file, tmp_path
):
    path = tmp_path / "copy.knet"
    network.save(path)
    assert path.read_bytes() == network_file.read_bytes()
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="no whole Kagetsu network"):
        Network(path, torch.device("cpu"))


def test_elo_has_its_interval():
    assert (
        elo(torch.tensor([[2000, 1000, 4000], [1000, 1000, 1000]])) == "+70 ±6 Elo in 10000 games"
    )
