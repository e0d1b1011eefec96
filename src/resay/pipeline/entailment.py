"""Whether two sentences each follow from the other, by a natural language inference model."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer

from resay.backends import hub
from resay.backends.checkpoint import Checkpoint
from resay.backends.hardware import pick_device, pick_precision
from resay.backends.pretrained_vocabulary import plain_tokenizer
from resay.models.deberta import DebertaClassifier

MODEL = "cross-encoder/nli-deberta-v3-base"
_BATCH_TOKENS = 768

Pair = tuple[str, str]


class Entailment:
    def __init__(self, device: str | None = None, model: str = MODEL) -> None:
        path, where = hub.fetch(model), pick_device(device)
        config = hub.read_json(path / "config.json")
        self._label = config["label2id"]["entailment"]
        self._tokenizer = plain_tokenizer(Tokenizer.from_file(str(path / "tokenizer.json")))
        self._model = DebertaClassifier(Checkpoint(path, where, pick_precision(where)), config)

    @torch.inference_mode()
    def one_way(self, pairs: Sequence[Pair]) -> list[float]:
        """The probability that each pair's second sentence follows from its first."""
        tokens = {pair: self._tokenizer.encode(*pair).ids for pair in pairs}
        waiting = sorted(tokens, key=lambda pair: -len(tokens[pair]))
        found: dict[Pair, float] = {}
        while waiting:
            size = max(1, _BATCH_TOKENS // len(tokens[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            chances = self._model([tokens[pair] for pair in batch]).softmax(dim=1)
            found.update(zip(batch, chances[:, self._label].tolist(), strict=True))
        return [found[pair] for pair in pairs]

    def both_ways(self, pairs: Sequence[Pair]) -> list[float]:
        """The meaning score: the lower of the two directions' probabilities."""
        chances = self.one_way([*pairs, *((second, first) for first, second in pairs)])
        return list(map(min, chances[: len(pairs)], chances[len(pairs) :]))
