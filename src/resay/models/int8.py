"""Linear layers for inference: int8 through oneDNN where that is fast, else plain floats."""

from collections.abc import Callable
from functools import cache, reduce

import torch
from torch import Tensor
from torch.nn import functional

Linear = Callable[[Tensor], Tensor]
"""[rows, inputs] to [rows, outputs], float32 on both sides."""

LOUD_INPUTS = 16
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


class Int8Linear:
    """oneDNN is up to twice as fast on weights packed in its own order, but packing takes as long
    as many calls. So a layer starts on the mapped file, and packs once it has been used enough.
    The two ways give the same numbers."""

    def __init__(self, weight: Tensor, scale: Tensor, calls_before_packing: int = 50) -> None:
        self._weight, self._scale, self._calls_left = weight, scale, calls_before_packing
        self._zero_points = torch.zeros(len(scale), dtype=torch.long)

    def __call__(self, x: Tensor) -> Tensor:
        # A scale for each row, so that no sentence's result depends on its batch-mates.
        step = x.abs().amax(dim=1, keepdim=True).add_(1e-12).mul_(1 / 127)
        levels = torch.addcdiv(_ZERO_AND_A_HALF, x, step).to(torch.uint8)
        return self._multiply(levels).mul_(step)

    def _multiply(self, levels: Tensor) -> Tensor:
        if self._calls_left:
            self._calls_left -= 1
            signed = levels.bitwise_xor_(_ZERO).view(torch.int8)
            return torch._int_mm(signed, self._weight.T).float().mul_(self._scale)
        if not self._weight.is_mkldnn:
            self._weight = torch.ops.onednn.qlinear_prepack(self._weight, None)
        weights = self._weight, self._scale, self._zero_points
        product: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            levels, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product


def with_exact_inputs(rest: Linear, inputs: Tensor, columns: Tensor, x: Tensor) -> Tensor:
    """A layer whose weights for these few inputs, `columns`, stay in float32.

    Some inputs of T5's output layer are 100 times the others. They would magnify the rounding of
    their weights into errors of several nats, enough to choose a wrong word (Dettmers et al. 2022).
    """
    return torch.addmm(rest(x.index_fill(1, inputs, 0)), x[:, inputs], columns.T)


def float_linear(weight: Tensor) -> Linear:
    return lambda x: functional.linear(x.to(weight.dtype), weight).float()


@cache
def int8_works() -> bool:
    """Whether this torch has both kernels, and they are right here.

    Without VNNI instructions oneDNN's sums saturate, which the large values below would show.
    """
    weight, x = torch.ones(16, 64), torch.ones(2, 64)
    try:
        layer = Int8Linear(*quantize(weight), calls_before_packing=1)
        return all(torch.allclose(layer(x), x @ weight.T, rtol=1e-3) for _ in range(2))
    except (AttributeError, RuntimeError, TypeError):
        return False
