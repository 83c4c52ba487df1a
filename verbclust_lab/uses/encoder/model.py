"""A Hugging Face model that reads a window of text around a verb."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch

from verbclust_lab.uses.encoder.loading import load

# Word pieces read on either side of the verb, and of the verb itself.
REACH = 10
# No piece is this long, so only so much of a long sentence need be cut into pieces.
_PIECE_CHARACTERS = 16
# On a processor, a batch of this many pieces stays in the cache.
_BATCH_PIECES, _GPU_BATCH_PIECES = 640, 16_384


class Window(NamedTuple):
    """The numbers of some word pieces, of which those from ``start`` to ``end`` spell the verb."""

    pieces: tuple[int, ...]
    start: int
    end: int


def has_bfloat16() -> bool:
    """Tell whether the processor multiplies bfloat16 itself. Emulated, it is slower than float."""
    return any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))


class Encoder:
    """Gives a verb in its sentence the mean state of its word pieces, over three layers."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        tokenizer, model, self.layers, self.revision = load(name, revision)
        self.width: int = model.config.hidden_size
        self.tokenizer, self._unknown = tokenizer.backend_tokenizer, tokenizer.unk_token_id
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A corpus may mention "[SEP]".
        self.tokenizer.encode_special_tokens = True
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        self._halved = accelerator is None and has_bfloat16()
        self._room = _BATCH_PIECES if accelerator is None else _GPU_BATCH_PIECES
        # Fine-tuned copies share a name, and a folder's weights may be replaced.
        digest = hashlib.sha256(repr((self.layers, self._halved)).encode())
        for part, weights in model.named_parameters():
            digest.update(b"" if "pooler" in part else weights.contiguous().numpy())
        self.identity = digest.hexdigest()[:24]
        # Only the products lose precision: sums and norms stay in floats.
        for module in model.modules():
            if self._halved and isinstance(module, torch.nn.Linear):
                module.bfloat16()
        self._model = model.to(accelerator or "cpu")

    def window(self, sentence: str, start: int, end: int) -> Window | None:
        """Cut out the verb at these characters, or return None if the model cannot spell it.

        All unknown words are one piece to a model, so their vectors would make them one class.
        """
        reach = REACH * _PIECE_CHARACTERS
        left = max(start - reach, 0)
        cut = self.tokenizer.encode(sentence[left : end + reach])
        pieces, spans = cut.ids, cut.offsets
        text = [at for at, part in enumerate(cut.sequence_ids) if part is not None]
        verb = [at for at in text if spans[at][0] < end - left and spans[at][1] > start - left]
        verb = verb[:REACH]
        if not verb or any(pieces[at] == self._unknown for at in verb):
            return None
        before = pieces[: text[0]] + pieces[max(verb[0] - REACH, text[0]) : verb[0]]
        rest = pieces[verb[0] : min(verb[-1] + REACH, text[-1]) + 1] + pieces[text[-1] + 1 :]
        return Window((*before, *rest), len(before), len(before) + len(verb))

    def batches(self, windows: Sequence[Window]) -> Iterator[list[Window]]:
        """Group windows of one length, which need no padding."""
        ordered = sorted(windows, key=lambda window: len(window.pieces))
        for length, group in groupby(ordered, key=lambda window: len(window.pieces)):
            alike, size = list(group), self._room // length
            yield from (alike[first : first + size] for first in range(0, len(alike), size))

    @torch.inference_mode()
    def read(self, batch: Sequence[Window]) -> np.ndarray:
        """Give each window in one of ``batches`` its vector."""
        rows = [window.pieces for window in batch]
        if self._halved:
            # The rounding depends on the batch's shape, and a vector must not depend on its batch.
            rows += rows[:1] * (self._room // len(rows[0]) - len(rows))
        pieces = torch.tensor(rows, device=self._model.device)
        with torch.autocast("cpu", torch.bfloat16, enabled=self._halved):
            states = self._model(input_ids=pieces, output_hidden_states=True).hidden_states
        verbs = [
            torch.cat([states[layer][row, start:end] for layer in self.layers]).float().mean(dim=0)
            for row, (_, start, end) in enumerate(batch)
        ]
        return torch.stack(verbs).cpu().numpy()
