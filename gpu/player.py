"""Playing games on the device."""

import random

import torch
from torch import Tensor
from torch.nn.functional import pad

from kernels import Kernels
from learner import Learner
from network import CHANNEL_ONE, CHANNELS, FILTER, FIRST, LAYER_ONE, MIXER, SECOND, TILE, VALUE
from samples import SHARES, Samples
from tables import Tables

ROW_BIAS = 63
#: The channel of each of a row's bytes, as evaluator.h unpacks them.
BYTE_ORDER = [
    2 * (4 * (2 * word + byte % 2) + quarter) + byte // 2
    for quarter in range(4)
    for word in range(4)
    for byte in range(4)
]


def pack(learner: Learner) -> list[Tensor]:
    """The learner's present network, as arena.h's `Network`."""
    heads = learner.network.heads()[learner.tables.roles.flatten()]
    rows = learner.sum_rows()[:, BYTE_ORDER] + ROW_BIAS
    return [torch.stack([pack_head(head) for head in heads]), rows.contiguous()]


class Player:
    def __init__(self, tables: Tables, seed: int) -> None:
        self.kernels, self.tables = Kernels("play.cu", tables), tables
        self.random = random.Random(seed)
        device, library = tables.device, self.kernels.library
        # The emulation runs one warp after another, each as a multiprocessor of its own.
        self.warps = sum(SHARES)
        if device.type == "cuda":
            multiprocessors = torch.cuda.get_device_properties(device).multi_processor_count
            self.warps = multiprocessors * library.warps_per_multiprocessor()
        rules = torch.arange(len(SHARES)).repeat_interleave(torch.tensor(SHARES))
        self.rules = rules[torch.arange(self.warps) % len(rules)].int().to(device)
        scratch_bytes = self.warps * library.scratch_bytes()
        self.scratch = torch.zeros(scratch_bytes, dtype=torch.uint8, device=device)

    def arena(self, network: list[Tensor], nodes: int, seconds: float) -> list[Tensor | int]:
        """Each warp plays one game, and starts others until the time is up."""
        limits = [self.random.getrandbits(64), nodes, int(1000 * seconds)]
        return [self.tables.structs, self.rules, self.scratch, *network, *limits]

    def play(self, arena: list[Tensor | int], games: Samples, branches: Samples) -> int:
        """Adds samples, and returns the number of games."""
        played = torch.zeros(1, dtype=torch.int32, device=self.tables.device)
        self.kernels.launch("play_games", [*arena, games.pools, branches.pools, played], self.warps)
        return int(played)

    def match(self, arena: list[Tensor | int], challenger: list[Tensor]) -> Tensor:
        """Returns the challenger's losses, draws and wins in each rule."""
        results = torch.zeros(len(SHARES), 3, dtype=torch.int32, device=self.tables.device)
        self.kernels.launch("play_match", [*arena, *challenger, results], self.warps)
        return results.cpu()


def pack_head(head: Tensor) -> Tensor:
    """The bytes of evaluator.h's `Head`."""
    head = head.clone()
    # The kernels feed these weights integers.
    TILE.of(head)[:-1] /= LAYER_ONE
    FIRST.of(head)[:CHANNELS] /= LAYER_ONE
    FILTER.of(head)[:-1] /= CHANNEL_ONE
    parts = []
    for layer in [TILE, FIRST, SECOND, MIXER]:
        weights, biases = layer.weights_and_biases(head)
        # Inputs by part, lane, register and half; outputs by lane, block and register.
        weights = weights.reshape(layer.inputs // 16, 4, 2, 2, 8, layer.outputs // 16, 2)
        parts += [biases, weights.permute(0, 5, 4, 1, 2, 6, 3).half()]
    weights, biases = VALUE.weights_and_biases(head)
    # Each of the first lanes adds half of one bias, twice.
    spread = pad(biases.repeat_interleave(2, 1) / 2, (0, CHANNELS - 2 * VALUE.outputs))
    for rows in [torch.cat([weights.T, spread]), FILTER.of(head)]:
        parts.append(rows.reshape(4, -1, 2).transpose(0, 1).half())
    return torch.cat([part.flatten().view(torch.uint8) for part in parts])
