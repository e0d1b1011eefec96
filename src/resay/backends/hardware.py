"""Where a model runs, and in what precision."""

import torch

from resay.core.errors import InvalidRequest


def pick_device(name: str | None = None) -> torch.device:
    """The named device, or else a CUDA GPU if there is one."""
    if name in (None, "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(str(name))
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InvalidRequest(
            f"the device {name!r} is unknown or absent; give cpu, cuda, cuda:N or mps, "
            "or leave it out"
        ) from error
    return device


def pick_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively. Never float16: T5 overflows in it."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and cpu_has("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


def cpu_has(feature: str) -> bool:
    """Whether the processor has "avx512_bf16" or "vnni". False if torch cannot tell."""
    probe = getattr(torch.cpu, f"_is_{feature}_supported", None)
    return bool(probe and probe())
