"""The positions that self-play leaves for learning. They stay in the device's memory."""

import torch
from torch import Tensor

#: The parts of all games and of each batch: freestyle, standard, renju, and Caro's two rules.
SHARES = [10, 4, 6, 1, 1]
#: The size of board.h's `Sample`, in 32-bit words.
WORDS = 44


class Samples:
    """A pool for each rule and side to move, in which the newest samples replace the oldest."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        shares = torch.tensor(SHARES, device=device).repeat_interleave(2)
        capacities = shares * capacity // shares.sum()
        self.starts = capacities.cumsum(0) - capacities
        self.words = torch.empty(capacity, WORDS, dtype=torch.int32, device=device)
        addresses = self.words.data_ptr() + 4 * WORDS * self.starts
        #: An array of selfplay.h's `Pool`.
        self.pools = torch.stack([addresses, capacities, torch.zeros_like(capacities)], 1)
        #: The pool of each of a batch's equal groups.
        self.groups = torch.arange(len(shares), device=device).repeat_interleave(shares)

    def written(self) -> int:
        return int(self.pools[:, 2].sum())

    def lacks_some(self) -> bool:
        return bool((self.pools[:, 2] == 0).any())

    def draw(self, group_length: int) -> Tensor:
        """A batch of random samples. No pool may be empty."""
        _, capacities, written = self.pools[self.groups].T[..., None]
        shape = (len(self.groups), group_length)
        chances = torch.rand(shape, dtype=torch.double, device=written.device)
        places = (chances * written.minimum(capacities)).long()
        return self.words[self.starts[self.groups, None] + places]


def values(samples: Tensor) -> Tensor:
    return samples.view(torch.float32)[..., 40]


def outcomes(samples: Tensor) -> Tensor:
    return samples.view(torch.float32)[..., 41]


def scores(samples: Tensor) -> Tensor:
    return samples.view(torch.int16)[..., 84]
