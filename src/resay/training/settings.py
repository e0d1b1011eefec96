"""Every setting of a run, with its default and its range. docs/training.md explains them."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from resay.training.errors import TrainingError


def _number(default: float, lowest: float, highest: float) -> Any:
    return field(default=default, metadata={"range": (lowest, highest)})


def _choice(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class Settings:
    """What the loop needs, whatever it trains."""

    epochs: float = _number(3.0, 0, 1e6)
    batch_tokens: int = _number(700, 1, 10**7)
    batch_pairs: int = _number(4096, 1, 10**6)
    shards: int = _number(1, 1, 4096)
    max_tokens: int = _number(128, 2, 1024)
    learning_rate: float = _number(1e-3, 0, 1e30)
    warmup_steps: int = _number(0, 0, 10**9)
    decay: bool = True
    weight_decay: float = _number(0.0, 0, 1)
    clip: float = _number(1.0, 1e-6, 1e9)
    precision: str = _choice("auto", "float32", "bfloat16")
    dev_pairs: int = _number(200, 1, 10**7)
    dev_steps: int = _number(500, 1, 10**9)
    log_steps: int = _number(10, 1, 10**9)
    checkpoint_minutes: float = _number(3.0, 0, 1e6)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if wanted := _what_is_wanted(value, setting.type, **setting.metadata):
                raise TrainingError(f"the setting {setting.name} is {value!r}; give {wanted}")


def _what_is_wanted(
    value: Any,
    kind: object,
    range: tuple[float, float] = (-math.inf, math.inf),
    choices: tuple[str, ...] = (),
) -> str | None:
    """What a wrong value should have been. None for a right one."""
    if kind is bool:
        return None if type(value) is bool else "true or false"
    if choices:
        return None if value in choices else f"one of {', '.join(choices)}"
    if kind is str:
        return None if type(value) is str else "text"
    if type(value) in (int, kind) and range[0] <= value <= range[1]:
        return None
    return f"{'a whole' if kind is int else 'a'} number from {range[0]:g} to {range[1]:g}"


@dataclass(frozen=True)
class AdapterSettings(Settings):
    base: str = "google/flan-t5-base"
    rank: int = _number(8, 1, 1024)
    alpha: float = _number(16, 1e-6, 1e6)
    frozen_encoder_layers: int = _number(0, 0, 1000)
    init: str = ""
    precision: str = _choice("auto", "float32", "bfloat16", "int8")


@dataclass(frozen=True)
class ScratchSettings(Settings):
    """The defaults leave out everything that goes past the GAP paper."""

    vocabulary: str = _choice("words", "subwords")
    vocabulary_size: int = _number(20_000, 300, 500_000)
    embeddings: str = ""
    embedding_size: int = _number(300, 2, 4096)
    hidden_size: int = _number(500, 2, 4096)
    latent_size: int = _number(300, 1, 4096)
    layers: int = _number(2, 1, 24)
    heads: int = _number(4, 1, 64)
    bidirectional: bool = False
    attention: bool = False
    copy: bool = False
    scale_embeddings: bool = False
    dropout: float = _number(0.0, 0, 0.9)
    softmax_samples: int = _number(0, 0, 500_000)
    repeat_weight: float = _number(1.0, 0.01, 1)
    both_ways: bool = False
    dev_meteor: bool = True

    lambda2: float = _number(0.5, 0, 0.99)
    lambda3: float = _number(0.01, 0, 1000)
    lambda_warmup_steps: int = _number(10_000, 0, 10**9)
    discriminator_clip: float = _number(5.0, 1e-6, 1e9)
    adversarial_steps: int = _number(1, 1, 1000)
    free_nats: float = _number(0.0, 0, 1000)
    word_dropout: float = _number(0.0, 0, 0.9)
    mean_first: bool = False
