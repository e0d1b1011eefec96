"""The decoder's keys and values, stored once for each sentence and never reordered.

A sentence's hypotheses form a tree of tokens. Each token takes a slot that no live hypothesis
needs, and a hypothesis is just the set of slots that it may see. So following a beam's reordering
moves a few booleans instead of every layer's keys, and the beams share the source's too.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from resay.models.packing import Packing

_SLOTS_AT_A_TIME = 16
_COMPACT_BELOW = 0.8  # The share of stored sentences that still have hypotheses.


class TreeCache:
    def __init__(self, memory: list[Tensor], padding: Tensor) -> None:
        """memory: the sources' keys and values by layer, [2, sentences, heads, width, size]"""
        self.memory, self.padding = memory, padding
        sentences = len(padding)
        self._slots = [layer[:, :, :, :0] for layer in memory]
        self._owners = torch.arange(sentences, device=padding.device)  # [rows]
        self._positions = self._owners.new_zeros(sentences, 0)  # [sentences, slots]
        self._visible = self._positions.bool()  # [rows, slots]
        self._length = 0

    def grow(self, parent_rows: Tensor, k: int) -> tuple[Packing, Tensor, Tensor]:
        """Give slots to k more tokens on each row.

        Returns the new tokens' packing, then for each of them and each slot the slot's relative
        position and whether it is visible, both [sentences, width, slots].
        """
        self._owners, visible = self._owners[parent_rows], self._visible[parent_rows]
        self._drop_finished_sentences()
        packing = Packing(self._owners.repeat_interleave(k), len(self.padding))
        users = self._positions.new_zeros(len(self.padding), visible.shape[1] + packing.width)
        users[:, : visible.shape[1]].index_add_(0, self._owners, visible.long())
        free_first = (users > 0).argsort(dim=1, stable=True)
        self._new = packing.owners, free_first[packing.owners, packing.places]
        width = max(visible.shape[1], int(self._new[1].max()) + 1)
        self._reserve(width)

        positions = self._length + torch.arange(k, device=visible.device).repeat(len(visible))
        self._length += k
        self._positions[self._new] = positions
        own = self._new[1][:, None] == torch.arange(width, device=visible.device)
        visible = pad(visible, (0, width - visible.shape[1]))[:, None]
        visible = visible | own.view(-1, k, width).cummax(dim=1).values
        self._visible = visible[:, -1]
        offsets = self._positions[:, None, :width] - packing.pad(positions)[:, :, None]
        return packing, offsets, packing.pad(visible.flatten(0, 1))

    def store(self, layer: int, keys_and_values: Tensor) -> Tensor:
        """[new tokens, 2, heads, size] in; [2, sentences, heads, slots, size] out."""
        sentences, slots = self._new
        self._slots[layer][:, sentences, :, slots] = keys_and_values
        return self._slots[layer][:, :, :, : self._visible.shape[1]]

    def _reserve(self, width: int) -> None:
        if (lacking := width - self._positions.shape[1]) > 0:
            more = max(lacking, _SLOTS_AT_A_TIME)
            self._positions = pad(self._positions, (0, more))
            for layer, slots in enumerate(self._slots):
                self._slots[layer] = pad(slots, (0, 0, 0, more))

    def _drop_finished_sentences(self) -> None:
        live, owners = self._owners.unique(return_inverse=True)
        if len(live) < _COMPACT_BELOW * len(self.padding):
            self._owners = owners
            self._positions, self.padding = self._positions[live], self.padding[live]
            for layers in (self.memory, self._slots):
                for layer, tensor in enumerate(layers):
                    layers[layer] = tensor.index_select(1, live)
