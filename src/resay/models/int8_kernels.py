"""Products of int8 weights and int8 inputs, by whichever of torch's kernels suits the processor."""

import warnings
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

Product = Callable[[Tensor, Tensor], Tensor]
"""From x, [rows, inputs], and step, [rows, 1], to round(x / step) times the scaled weights."""

Kernel = Callable[[Tensor, Tensor, bool], Product]
"""From int8 weights, [outputs, inputs], each output's scale, and whether much use is certain."""

_CALLS_BEFORE_PACKING = 50
_ROWS_WORTH_A_CALL = 32
_ZERO = 128  # The fast instructions want unsigned inputs.
_ZERO_AND_A_HALF = torch.tensor(_ZERO + 0.5)  # The cast truncates; the half makes it round.


class OneDnn:
    """For processors with VNNI instructions.

    It is up to twice as fast on weights packed in its own order, but packing takes as long as
    many calls. So a layer starts on the mapped file, and packs once it has been used enough.
    The two ways give the same numbers.
    """

    def __init__(self, weight: Tensor, scale: Tensor, pack_now: bool) -> None:
        self._weight, self._scale = weight, scale
        self._calls_left = 0 if pack_now else _CALLS_BEFORE_PACKING
        self._zero_points = torch.zeros(len(scale), dtype=torch.long)

    def __call__(self, x: Tensor, step: Tensor) -> Tensor:
        levels = torch.addcdiv(_ZERO_AND_A_HALF, x, step).to(torch.uint8)
        weight = self._weight  # Read once: another lane may pack it meanwhile.
        if not weight.is_mkldnn:
            self._calls_left -= 1 + len(x) // _ROWS_WORTH_A_CALL
            if self._calls_left >= 0:
                signed = levels.bitwise_xor_(_ZERO).view(torch.int8)
                return torch._int_mm(signed, weight.T).float().mul_(self._scale)
            weight = self._weight = torch.ops.onednn.qlinear_prepack(weight, None)
        weights = weight, self._scale, self._zero_points
        product: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            levels, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product


class Fbgemm:
    """For x86 processors without VNNI, where oneDNN packs the weights anew in every call."""

    def __init__(self, weight: Tensor, scale: Tensor, pack_now: bool) -> None:
        zero_points = torch.zeros(len(scale), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # Deprecated: `best_kernel` tests for it.
            weight = torch._make_per_channel_quantized_tensor(
                weight, scale.double(), zero_points, 0
            )
        self._packed = torch.ops.quantized.linear_prepack(weight, None)
        self._multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default

    def __call__(self, x: Tensor, step: Tensor) -> Tensor:
        product: Tensor = self._multiply(x / step, 1.0, _ZERO, self._packed)
        return product


@cache
def has_vnni() -> bool:
    probe = getattr(torch.cpu, "_is_vnni_supported", None)
    return bool(probe and probe())


@cache
def best_kernel() -> Kernel | None:
    """None if this torch lacks the kernel for this processor, or its sums are wrong here."""
    kernel: Kernel = OneDnn if has_vnni() else Fbgemm
    # The largest weights that `quantize` gives, which would show a sum that saturates.
    weight = torch.tensor([127, 127] if has_vnni() else [127, 1]).repeat(16, 32)
    x, one = torch.full((2, 64), 127.0), torch.ones(2, 1)
    try:
        products = [kernel(weight.to(torch.int8), torch.ones(16), now) for now in (False, True)]
        works = all(torch.equal(product(x, one), x @ weight.T.float()) for product in products)
    except (AttributeError, RuntimeError, TypeError):
        return None
    return kernel if works else None
