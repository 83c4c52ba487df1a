"""A Hugging Face model that reads a window of text around a verb. Needs the extra "encoder"."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from verbclust_lab.uses.encoder import encoder_int8

# Word pieces read on either side of the verb, and of the verb itself.
REACH = 10
# No piece is this long, so only so much of a long sentence need be cut into pieces.
_PIECE_CHARACTERS = 16
# The layers that are read, as shares of the model's depth: 6, 8 and 10 of BERT's 12.
DEPTHS = (1 / 2, 2 / 3, 5 / 6)
# On a processor, a batch of this many pieces stays in the cache.
_BATCH_PIECES, _GPU_BATCH_PIECES = 768, 16_384
_PROBE = (
    "She opened the door, and the children ran into the garden. “Who told you that?” he asked; "
    "nobody answered. In 1890 the firm was sold to a bank, which had promised not to close it."
)


class Window(NamedTuple):
    """The numbers of some word pieces, of which those from ``start`` to ``end`` spell the verb."""

    pieces: tuple[int, ...]
    start: int
    end: int


@contextmanager
def _quietly() -> Iterator[None]:
    """Hush the report that unread layers were not loaded. A download still shows its bar."""
    logging = transformers.logging
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, given: bar(*args, **given | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(level)


def _load(name: str) -> tuple[Any, Any, list[int]]:
    """Return the tokenizer, the model up to the last layer that is read, and the layers read."""
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise ValueError("it is an encoder-decoder, not an encoder such as BERT")
    layers = [max(1, round(config.num_hidden_layers * depth)) for depth in DEPTHS]
    config.num_hidden_layers = layers[-1]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer's files are missing")
    model, report = transformers.AutoModel.from_pretrained(
        name,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if any("pooler" not in key for key in report["missing_keys"]):
        raise ValueError("some of its weights are missing")
    return tokenizer.backend_tokenizer, model.eval().requires_grad_(False), layers


def _device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Encoder:
    """Gives a verb in its sentence the mean state of its word pieces, at three layers."""

    def __init__(self, name: str) -> None:
        try:
            with _quietly():
                self._tokenizer, self._model, self.layers = _load(name)
        except Exception as error:
            # The hub's client, the readers of three formats and each architecture raise their own.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            advice = (
                "The folder must hold config.json, the tokenizer and model.safetensors."
                if Path(name).is_dir()
                else "Check its name at huggingface.co, and the network: the first use downloads "
                "it. Or give a folder that holds the model. Only safetensors weights are read."
            )
            raise ValueError(f"Cannot load the encoder {name!r}. {advice} ({cause}.)") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A corpus may mention "[SEP]".
        self._tokenizer.encode_special_tokens = True
        self.width: int = self._model.config.hidden_size
        self.device = _device()
        # Fine-tuned copies share a name, and a name's weights may be replaced.
        digest = hashlib.sha256(repr(self.layers).encode())
        for name, weights in self._model.named_parameters():
            digest.update(b"" if "pooler" in name else weights.contiguous().numpy())
        self.identity = digest.hexdigest()[:24]

    def windows(self, places: Sequence[tuple[str, int, int]]) -> list[Window | None]:
        """Cut a window from each (sentence, start, end), or None if no piece spells the verb."""
        reach = REACH * _PIECE_CHARACTERS
        found: list[Window | None] = []
        for sentence, start, end in places:
            left = max(start - reach, 0)
            cut = self._tokenizer.encode(sentence[left : end + reach])
            pieces, offsets = cut.ids, cut.offsets
            text = [at for at, part in enumerate(cut.sequence_ids) if part is not None]
            verb = [
                at for at in text if offsets[at][0] < end - left and offsets[at][1] > start - left
            ][:REACH]
            if not verb:
                found.append(None)
                continue
            before = pieces[: text[0]] + pieces[max(verb[0] - REACH, text[0]) : verb[0]]
            rest = pieces[verb[0] : min(verb[-1] + REACH, text[-1]) + 1] + pieces[text[-1] + 1 :]
            found.append(Window((*before, *rest), len(before), len(before) + len(verb)))
        return found

    def batches(self, windows: Sequence[Window]) -> Iterator[list[Window]]:
        """Group windows of one length, which need no padding."""
        room = _BATCH_PIECES if self.device.type == "cpu" else _GPU_BATCH_PIECES
        ordered = sorted(windows, key=lambda window: len(window.pieces))
        for length, group in groupby(ordered, key=lambda window: len(window.pieces)):
            alike = list(group)
            parts = -(-len(alike) * length // room)
            yield from (alike[part::parts] for part in range(parts))

    @cached_property
    def _integers(self) -> encoder_int8.IntegerLayers | None:
        if self.device.type != "cpu" or not encoder_int8.suits(self._model):
            return None
        probe = torch.tensor([self._tokenizer.encode(_PROBE).ids])
        return encoder_int8.IntegerLayers(self._model, probe)

    @torch.inference_mode()
    def read(self, batch: Sequence[Window]) -> np.ndarray:
        """Give one of ``batches`` its vectors, (windows, layers, width)."""
        pieces = torch.tensor([window.pieces for window in batch], device=self.device)
        spans = [np.arange(window.start, window.end) for window in batch]
        flat = np.concatenate([span + row * pieces.shape[1] for row, span in enumerate(spans)])
        wanted = torch.from_numpy(flat).to(self.device)
        if self._integers is None:
            found = self._model.to(self.device)(input_ids=pieces, output_hidden_states=True)
            states = [layer.flatten(0, 1)[wanted] for layer in found.hidden_states[1:]]
        else:
            states = list(self._integers(pieces, wanted))
        read = torch.stack([states[layer - 1] for layer in self.layers], dim=1).cpu().numpy()
        sizes = np.array([len(span) for span in spans])
        return np.add.reduceat(read, sizes.cumsum() - sizes) / sizes[:, None, None]
