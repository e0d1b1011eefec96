"""Linear layers for inference: int8 through oneDNN where that is fast, else plain floats."""

from collections.abc import Callable
from functools import cache, reduce

import torch
from torch import Tensor
from torch.nn import functional

Linear = Callable[[Tensor], Tensor]
"""[rows, inputs] to [rows, outputs], float32 on both sides."""

_ZERO = 128  # oneDNN's fast kernels want unsigned activations.
_ZERO_AND_A_HALF = torch.tensor(_ZERO + 0.5)  # The cast truncates; the half makes it round.
_HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 4) / 4


def spread(x: Tensor) -> Tensor:
    """Rotate each run of 16 columns, which shares a huge value out among its neighbours.

    Done to both a layer's input and its weights, it leaves their product as it was. A few of
    T5's activations are so large that without it int8 would round the others to nothing.
    """
    return x if x.shape[1] % 16 else (x.reshape(-1, 16) @ _HADAMARD).view(x.shape)


def quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """int8 weights, and a scale for each output channel."""
    scale = weight.abs().amax(dim=1).clamp_min(1e-12) / 127
    return (weight / scale[:, None]).round().to(torch.int8), scale


def int8_linear(weight: Tensor, scale: Tensor) -> Linear:
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    zero_points = torch.zeros(len(scale), dtype=torch.long)
    multiply = torch.ops.onednn.qlinear_pointwise.default

    def linear(x: Tensor) -> Tensor:
        # A scale for each row, so that no sentence's result depends on its batch-mates.
        step = x.abs().amax(dim=1, keepdim=True).add_(1e-12).mul_(1 / 127)
        levels = torch.addcdiv(_ZERO_AND_A_HALF, x, step).to(torch.uint8)
        product: Tensor = multiply(
            levels, 1.0, _ZERO, packed, scale, zero_points, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return product.mul_(step)

    return linear


def float_linear(weight: Tensor) -> Linear:
    return lambda x: functional.linear(x.to(weight.dtype), weight).float()


@cache
def int8_works() -> bool:
    """Whether this torch has the kernel, and the kernel is right here.

    Without VNNI instructions oneDNN's sums saturate, which the large values below would show.
    """
    weight, x = torch.ones(16, 64), torch.ones(2, 64)
    try:
        return torch.allclose(int8_linear(*quantize(weight))(x), x @ weight.T, rtol=1e-3)
    except (AttributeError, RuntimeError, TypeError):
        return False
