"""A linear layer in whole numbers, fitted to the inputs that it gets on a sample of pairs.

Its ranges are fixed beforehand, so that a pair's result owes nothing to the rest of its batch.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_sts.judge.learning.transformer import Network

# Without VNNI, a processor adds two 8-bit products in 16 bits, which weights of 7 bits never fill.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 255
# A few inputs are far larger than the rest. Dividing by this power of their size evens them out.
_EVENING = 0.7
_DAMPING = 0.05
_BLOCK = 64


class Quantised(NamedTuple):
    """The output is ``(round(inputs * gains) clipped to a byte about zero) @ weight * steps``."""

    gains: Tensor
    zero: Tensor
    weight: Tensor
    steps: Tensor


@torch.no_grad()
def linear_inputs(
    network: Network, batches: Iterable[tuple[Tensor, Tensor, Tensor]]
) -> dict[nn.Module, Tensor]:
    """For each linear layer, a row for each piece or pair that it read."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[module].append(inputs[0][mask] if inputs[0].ndim == 3 else inputs[0])

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    for vectors, marks, mask in batches:
        network(vectors, marks, mask)
    for hook in hooks:
        hook.remove()
    return {module: torch.cat(rows) for module, rows in seen.items()}


def _rounded(weight: Tensor, inputs: Tensor) -> Tensor:
    """Row by row, with later rows making up for each one's error (GPTQ; Frantar et al. 2023)."""
    products = (inputs.T @ inputs).double()
    products += _DAMPING * products.diag().mean() * torch.eye(len(products))
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(products))
    factor = torch.linalg.cholesky(inverse, upper=True).float()
    shares, weight = factor / factor.diag()[:, None], weight.clone()
    rounded = torch.empty_like(weight)
    for start in range(0, len(weight), _BLOCK):
        block, later = slice(start, start + _BLOCK), slice(start + _BLOCK, None)
        for row in range(len(weight))[block]:
            rounded[row] = weight[row].round().clamp(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
            rest = slice(row + 1, block.stop)
            weight[rest] -= shares[row, rest, None] * (weight[row] - rounded[row])
        weight[later] -= shares[block, later].T @ (weight[block] - rounded[block])
    return rounded.to(torch.int8)


def quantised(linear: nn.Linear, inputs: Tensor) -> Quantised:
    largest = inputs.abs().amax(0)
    evening = (largest / largest.median()).clamp(min=1) ** -_EVENING
    low, high = (inputs * evening).aminmax()
    scale = _LARGEST_INPUT / (high.clamp(min=0) - low.clamp(max=0))
    gains = evening * scale
    weight = (linear.weight / gains).T
    steps = weight.abs().amax(0) / _LARGEST_WEIGHT
    zero = (-low.clamp(max=0) * scale).round().to(torch.uint8)
    return Quantised(gains, zero, _rounded(weight / steps, inputs * gains), steps)
