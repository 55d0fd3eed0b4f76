"""A network's parameters as floats, and their file. src/eval/network/layout.rs has the original."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

HEADER = b"KGTSUNET" + struct.pack("<I", 1)
VIEW, CHANNELS, ROLES = 32, 64, 5
FACTOR_ONE, CHANNEL_ONE, WEIGHT_ONE, LAYER_ONE, FILTER_ONE = 128, 64, 1024, 256, 32


@dataclass(frozen=True)
class Layer:
    """A layer's place in a head: the weights of each input in turn, then the biases."""

    start: int
    inputs: int
    outputs: int

    @property
    def end(self) -> int:
        return self.start + (self.inputs + 1) * self.outputs

    def of(self, heads: Tensor) -> Tensor:
        """A view, with the biases as its last row."""
        return torch.unflatten(heads[..., self.start : self.end], -1, (-1, self.outputs))

    def weights_and_biases(self, heads: Tensor) -> tuple[Tensor, ...]:
        return torch.split(self.of(heads), self.inputs, -2)


TILE = Layer(0, CHANNELS, 32)
FIRST = Layer(TILE.end, CHANNELS + 32, 64)
SECOND = Layer(FIRST.end, 64, 64)
VALUE = Layer(SECOND.end, 64, 3)
MIXER = Layer(VALUE.end, 64, CHANNELS)
FILTER = Layer(MIXER.end, 3, CHANNELS)
HEAD = -(-FILTER.end // VIEW) * VIEW


def rounded(values: Tensor, one: int) -> Tensor:
    return (values * one).round() / one


class Network:
    def __init__(self, path: Path, device: torch.device) -> None:
        content = path.read_bytes()
        body = content[len(HEADER) + 4 :]
        if content != wrap(body):
            raise ValueError(f"{path} is no whole Kagetsu network of format 1")
        split = len(body) - 2 * (1 + ROLES) * HEAD
        factors = np.frombuffer(body[:split], np.int8) / FACTOR_ONE
        heads = np.frombuffer(body[split:], "<i2") / WEIGHT_ONE
        self.parameters = torch.from_numpy(np.concatenate([factors, heads])).float().to(device)
        self.least, self.most = (limit.to(device) for limit in head_limits())

    @staticmethod
    def parts(parameters: Tensor) -> tuple[Tensor, Tensor]:
        """Views of the factors, and of the shared head followed by each role's own."""
        split = len(parameters) - (1 + ROLES) * HEAD
        return parameters[:split].view(-1, VIEW), parameters[split:].view(-1, HEAD)

    def heads(self) -> Tensor:
        """Each role's whole head, rounded as the engine rounds it."""
        stored = rounded(self.parts(self.parameters)[1], WEIGHT_ONE)
        heads = (stored[0] + stored[1:]).clamp(self.least, self.most)
        weights = FILTER.of(heads)[:, :-1]
        weights.copy_((weights * FILTER_ONE + 0.5).floor() / FILTER_ONE)
        return heads

    def save(self, path: Path) -> None:
        factors, heads = self.parts(self.parameters.cpu())
        integers = [(factors * FACTOR_ONE).round().char(), (heads * WEIGHT_ONE).round().short()]
        draft = path.with_name(path.name + ".part")
        draft.write_bytes(wrap(b"".join(part.numpy().tobytes() for part in integers)))
        draft.replace(path)


def wrap(body: bytes) -> bytes:
    return HEADER + struct.pack("<I", zlib.crc32(body)) + body


def head_limits() -> tuple[Tensor, Tensor]:
    most = torch.full([HEAD], 8.0)
    FILTER.of(most)[:-1], FILTER.of(most)[-1] = 40 / FILTER_ONE, 3
    least = -most
    # An empty tile must be silent.
    TILE.of(most)[-1] = 0
    return least, most
