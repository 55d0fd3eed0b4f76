"""Improves a network on a GPU. Each round plays, trains, and plays a match against the start."""

import argparse
import json
import math
import secrets
from pathlib import Path

import torch
from torch import Tensor

from learner import Learner
from network import Network
from player import Player, pack
from samples import Samples
from tables import Tables
from trainer import train

GROUP_LENGTH = 192
MATCH_NODES = 1000
LEAST = {"seconds": 0, "nodes": 1, "steps": 1, "rate": 0, "match": 0, "samples": 10_000}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("tables", type=Path, help="what `kagetsu tables` printed")
    add("network", type=Path, help="the network to start from")
    add("folder", type=Path, help="a new folder, which gets each round's network")
    add("--rounds", type=int, default=3, help="how many rounds")
    add("--seconds", type=float, default=300, help="of self-play in each round")
    add("--nodes", type=int, default=400, help="after which a search starts no new iteration")
    add("--steps", type=int, default=50_000, help="of training in each round")
    add("--rate", type=float, default=0.0008, help="the greatest learning rate")
    add("--match", type=float, default=15, help="seconds of each round's match")
    add("--samples", type=int, default=200_000_000, help="the most that are kept, 176 bytes each")
    add("--device", default="cuda", choices=["cuda", "cpu"], help="cpu is only for tests")
    arguments = parser.parse_args()
    for name, least in LEAST.items():
        if not least <= getattr(arguments, name) < 2**31:
            parser.error(f"--{name} is at least {least}, and less than 2^31")
    return arguments


def elo(results: Tensor) -> str:
    """With half of its 95% interval."""
    losses, draws, wins = results.sum(0).tolist()
    games = losses + draws + wins
    # One more draw keeps the score off 0 and 1.
    score = (wins + draws / 2 + 0.5) / (games + 1)
    variance = max((wins + draws / 4) / games - score**2, 0) / games
    margin = 1.96 * math.sqrt(variance) * 400 / math.log(10) / (score * (1 - score))
    return f"{400 * math.log10(score / (1 - score)):+.0f} ±{margin:.0f} Elo in {games} games"


def main(arguments: argparse.Namespace) -> None:
    if arguments.device == "cuda" and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no NVIDIA GPU")
    torch.backends.cuda.matmul.allow_tf32 = True
    device = torch.device(arguments.device)
    tables = Tables(arguments.tables.read_bytes(), device)
    network = Network(arguments.network, device)
    arguments.folder.mkdir(parents=True)
    games, branches = (Samples(arguments.samples * fifths // 5, device) for fifths in [4, 1])
    learner = Learner(tables, network, tables.roles.flatten()[games.groups], GROUP_LENGTH)
    player, start = Player(tables, secrets.randbits(64)), pack(learner)
    latest = start
    for number in range(1, arguments.rounds + 1):
        arena = player.arena(latest, arguments.nodes, arguments.seconds)
        played = player.play(arena, games, branches)
        print(
            f"round {number}: {played} games, {games.written() + branches.written()} samples in all"
        )
        if games.lacks_some() or branches.lacks_some():
            raise ValueError("a rule has no samples, so play for longer")
        value, swing, policy = train(learner, games, branches, arguments.steps, arguments.rate)
        network.save(arguments.folder / f"round-{number}.knet")
        print(f"  value loss {value:.4f}, swing loss {swing:.3f}, policy loss {policy:.3f}")
        latest = pack(learner)
        results = player.match(player.arena(start, MATCH_NODES, arguments.match), latest)
        print(f"  {elo(results)}", flush=True)


if __name__ == "__main__":
    try:
        main(parse())
    except json.JSONDecodeError:
        raise SystemExit("error: the tables are not what `kagetsu tables` prints") from None
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {error}") from None
