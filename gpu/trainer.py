"""Adam, with Muon besides on the shared head, as in src/app/training/optimiser.rs."""

from collections.abc import Callable

import torch
from torch import Tensor

from learner import Learner
from network import FACTOR_ONE, FIRST, MIXER, SECOND, TILE, Network
from samples import Samples

MOMENTUM, VARIANCE_MEMORY, EPSILON, WARM_UP_STEPS = 0.9, 0.999, 0.05, 300
#: For the common factors, the individual ones, the shared head, and the roles' own heads.
RATES = (1, 1, 0.25, 0.2)
DECAYS = (0.003, 0.025, 0.02, 0.025)
LIMITS = (127 / FACTOR_ONE, 127 / FACTOR_ONE, 8, 8)
MUON_LAYERS, MUON_RATE = [TILE, FIRST, SECOND, MIXER], 1.5
#: The part of a batch that comes from branches.
BRANCH_SHARE = 0.28


def train(learner: Learner, games: Samples, branches: Samples, steps: int, rate: float) -> Tensor:
    """The rate falls to zero over the run. Returns the mean losses of its last hundred steps."""
    parameters, gradient = learner.network.parameters, learner.gradient

    def by_part(values: tuple[float, ...]) -> Tensor:
        result = torch.empty_like(parameters)
        factors, heads = Network.parts(result)
        first = learner.tables.first_individual
        factors[:first], factors[first:], heads[0], heads[1:] = values
        return result

    rates, decays, limits = map(by_part, [RATES, DECAYS, LIMITS])
    means, variances = torch.zeros_like(parameters), torch.zeros_like(parameters)
    number, losses = parameters.new_zeros(()), parameters.new_zeros(3)
    from_branches = int(BRANCH_SHARE * learner.group_length)

    def step() -> None:
        number.add_(1)
        parts = [games.draw(learner.group_length - from_branches), branches.draw(from_branches)]
        losses.lerp_(learner.run(torch.cat(parts, 1)), (1 / number).clamp(min=0.01))
        means.lerp_(gradient, 1 - MOMENTUM)
        variances.lerp_(gradient.square(), 1 - VARIANCE_MEMORY)
        change = rates * means / (variances.sqrt() + EPSILON)
        add_muon(Network.parts(change)[1][0], Network.parts(means)[1][0])
        present_rate = rate * (1 - number / steps) * (number / WARM_UP_STEPS).clamp(max=1)
        parameters.sub_(present_rate * change.addcmul_(decays, parameters))
        parameters.clamp_(-limits, limits)

    repeat(step, steps, parameters.is_cuda)
    return losses.cpu()


def add_muon(change: Tensor, means: Tensor) -> None:
    """Adds a step of about `MUON_RATE` for each weight, equally long in every direction."""
    matrices = means.new_zeros(len(MUON_LAYERS), FIRST.inputs, FIRST.outputs)
    for matrix, layer in zip(matrices, MUON_LAYERS, strict=True):
        matrix[: layer.inputs, : layer.outputs] = layer.of(means)[:-1]
    matrices /= matrices.norm(dim=(1, 2), keepdim=True) + 1e-12
    for _ in range(5):
        gram = matrices.mT @ matrices
        factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, matrices, factor, beta=3.4445)
    for matrix, layer in zip(matrices, MUON_LAYERS, strict=True):
        direction = matrix[: layer.inputs, : layer.outputs]
        layer.of(change)[:-1].add_(direction, alpha=MUON_RATE * layer.inputs**0.5)


def repeat(step: Callable[[], None], count: int, is_cuda: bool) -> None:
    """A step is hundreds of small kernels, which a GPU starts far sooner as one graph."""
    if is_cuda and count > 3:
        # The first steps load the kernels and the libraries, which a graph cannot hold.
        for _ in range(3):
            step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            step()
        step, count = graph.replay, count - 3
    for _ in range(count):
        step()
