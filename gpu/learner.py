"""The loss of a batch and its gradient, as in src/app/training/gradient.rs."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from kernels import Kernels
from network import (
    CHANNEL_ONE,
    CHANNELS,
    FILTER,
    FIRST,
    LAYER_ONE,
    MIXER,
    SECOND,
    TILE,
    VALUE,
    Layer,
    Network,
)
from samples import outcomes, scores, values
from tables import Tables

AREA, PADDED_AREA, TILES = 400, 484, 16
SCORE_SCALE, LEAST_WIN = 200, 28_000
LAYER_LIMIT = 2047 / LAYER_ONE
DECIDED, GREATEST_SWING = 6, 4


#: The shares of the policy and the swings in the loss, beside the value's share of 1.
POLICY_WEIGHT, SWING_WEIGHT = 0.09, 0.056
#: The part of the value's target that is a sample's outcome.
OUTCOME_SHARE = 0.72
#: What a position counts for in the policy: if its search did not rise, and for each logit of rise.
CALM_IMPORTANCE, RISE_IMPORTANCE = 0.35, 2.7
#: There are too many rows to start a warp for each.
ROW_WARPS = 16_384


class Learner:
    """Takes batches of equal groups, each of which has one of `roles`."""

    def __init__(self, tables: Tables, network: Network, roles: Tensor, group_length: int) -> None:
        def zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=tables.device)

        self.kernels, self.tables = Kernels("learn.cu", tables), tables
        self.network, self.roles, self.group_length = network, roles, group_length
        self.gradient = torch.zeros_like(network.parameters)
        self.rows = zeros(len(tables.is_blank), CHANNELS, dtype=torch.int8)
        self.row_gradients = zeros(*self.rows.shape)
        shape = (len(roles), group_length)
        self.role_of_sample = roles.repeat_interleave(group_length).int()
        self.rows_at = zeros(*shape, AREA, 4, dtype=torch.int16)
        self.channels = zeros(*shape, PADDED_AREA, CHANNELS, dtype=torch.int8)
        self.tiles = zeros(*shape, TILES, CHANNELS)
        self.mixes, self.mix_gradients = zeros(*shape, CHANNELS), zeros(*shape, CHANNELS)
        self.logits, self.policy_losses = zeros(*shape, AREA), zeros(*shape)
        self.policy_weights, self.outputs = zeros(*shape), zeros(*shape, VALUE.outputs)
        self.filter_gradients = zeros(*shape, 4, CHANNELS)

    def on_rows(self, kernel: str) -> None:
        factors = [self.tables.factors_of, self.tables.is_blank, self.network.parameters]
        rows = [self.gradient, self.rows, self.row_gradients]
        self.kernels.launch(kernel, [*factors, *rows, len(self.rows)], ROW_WARPS)

    def sum_rows(self) -> Tensor:
        self.on_rows("sum_factors")
        return self.rows

    def run(self, batch: Tensor) -> Tensor:
        """Sets the gradient, as a sum. Returns the mean loss of the value, swings and policy."""
        role_heads, warps = self.network.heads(), len(self.role_of_sample)
        job: list[Tensor | int] = [
            *[self.tables.structs, batch, self.sum_rows(), self.row_gradients, self.rows_at],
            *[self.channels, self.tiles, FILTER.of(role_heads).contiguous(), self.role_of_sample],
            *[self.mixes, self.logits, self.policy_losses, self.mix_gradients],
            *[self.policy_weights, self.filter_gradients],
        ]
        self.kernels.launch("sum_tiles", job, warps)
        heads, tiles = role_heads[self.roles].requires_grad_(), self.tiles.detach().requires_grad_()
        outputs, mixes = apply_heads(heads, tiles)
        self.outputs = outputs.detach()
        self.mixes.copy_(mixes.detach())
        self.kernels.launch("rate_moves", job, warps)

        output_gradients, losses = self.judge(batch)
        mix_gradients = self.policy_weights[..., None] * self.mix_gradients
        head_gradients, tile_gradients = torch.autograd.grad(
            [outputs, mixes], [heads, tiles], [output_gradients, mix_gradients]
        )
        self.tiles.copy_(tile_gradients)
        self.kernels.launch("reach_rows", job, warps)
        FILTER.of(head_gradients).copy_(self.filter_gradients.sum(1))
        self.gradient.zero_()
        self.on_rows("spread_gradients")
        self.spread_heads(role_heads, head_gradients)
        return losses

    def judge(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        """Weighs each sample's policy. Returns the gradient of the outputs, and the mean losses."""
        value = self.outputs[..., 0]
        target = values(batch).lerp(outcomes(batch), OUTCOME_SHARE).clamp(0, 1)
        found = (scores(batch) / SCORE_SCALE).clamp(-DECIDED, DECIDED)
        swing = found - value.clamp(-DECIDED, DECIDED)
        swings = torch.stack([swing, -swing], -1).clamp(0, GREATEST_SWING)
        swing_errors = self.outputs[..., 1:] - swings
        is_relevant = scores(batch) > -LEAST_WIN
        importance = is_relevant * (CALM_IMPORTANCE + RISE_IMPORTANCE * swing.clamp(0, 2))
        self.policy_weights.copy_(POLICY_WEIGHT * importance)

        entropy = torch.special.entr(target) + torch.special.entr(1 - target)
        losses = [
            binary_cross_entropy_with_logits(value, target, reduction="none") - entropy,
            swing_errors.square().mean(-1),
            is_relevant * self.policy_losses,
        ]
        gradients = [(value.sigmoid() - target)[..., None], SWING_WEIGHT * swing_errors]
        return torch.cat(gradients, -1), torch.stack(losses).mean((1, 2))

    def spread_heads(self, heads: Tensor, group_gradients: Tensor) -> None:
        gradients = Network.parts(self.gradient)[1]
        own = gradients[1:].index_add_(0, self.roles, group_gradients)
        # A value at one of its limits may be moved back, but no further.
        own *= torch.where(own > 0, heads > self.network.least, heads < self.network.most)
        gradients[0] = own.sum(0)


def apply_heads(heads: Tensor, tiles: Tensor) -> tuple[Tensor, Tensor]:
    """The value with its swings, and the policy's mix, for each group and sample."""

    def sums(layer: Layer, inputs: Tensor) -> Tensor:
        weights, biases = layer.weights_and_biases(heads)
        return torch.baddbmm(biases, inputs, weights)

    # The engine feeds a layer its channels' integers as they are.
    inputs = tiles * (CHANNEL_ONE / LAYER_ONE)
    outputs = sums(TILE, inputs.flatten(1, 2)).clamp(0, LAYER_LIMIT)
    board, pooled = inputs.sum(2) / 4, torch.unflatten(outputs, 1, (-1, TILES)).sum(2)
    # It drops the last two bits of the board's sum.
    board = board - (board % (1 / LAYER_ONE)).detach()
    hidden = sums(FIRST, torch.cat([board, pooled], -1)).clamp(0, LAYER_LIMIT)
    second = sums(SECOND, hidden).clamp(0, LAYER_LIMIT)
    return sums(VALUE, second), sums(MIXER, hidden).clamp(-LAYER_LIMIT, LAYER_LIMIT)
