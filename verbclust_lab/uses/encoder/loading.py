"""From a model's name or folder to its tokenizer and weights. The Hub is only ever read."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from huggingface_hub import hf_hub_download

# The layers that are read, as shares of the model's depth: 6, 8 and 10 of BERT's 12.
DEPTHS = (1 / 2, 2 / 3, 5 / 6)
# These are plain stacks, so the layers past the last one read can be left unloaded. Others share
# weights by a layer's place in the whole (ALBERT), or normalise the last layer (ModernBERT).
_STACKS = {"bert", "camembert", "distilbert", "electra", "mpnet", "roberta", "xlm-roberta"}


class Loaded(NamedTuple):
    tokenizer: Any
    model: Any
    layers: list[int]
    # The Hub's commit. A folder has none.
    revision: str | None


class Unsuitable(ValueError):
    """The model is of a kind that no download would make usable."""


def load(name: str, revision: str | None = None) -> Loaded:
    """Load a folder, or else a model of the Hub: from the local cache, if it is whole there."""
    try:
        with _quietly():
            if Path(name).is_dir():
                return Loaded(*_read(name), None)
            with suppress(OSError):
                folder = _snapshot(name, revision, local_files_only=True)
                return Loaded(*_read(str(folder)), folder.name)
            # Asked for the branch "main" of a model with no safetensors, transformers has the Hub
            # open a pull request in the user's name. It never does for a commit or a folder.
            commit = _snapshot(name, revision).name
            return Loaded(*_read(name, revision=commit), commit)
    except Unsuitable as error:
        raise ValueError(f"Cannot use {name!r}: {error}. Choose an encoder such as BERT.") from None
    except Exception as error:
        # The Hub's client, the readers of three formats and each architecture raise their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        advice = (
            "The folder must hold config.json, the tokenizer and model.safetensors."
            if Path(name).is_dir()
            else "Check its name at huggingface.co, and the network: the first use downloads "
            "it. Or give a folder that holds the model. Only safetensors weights are read."
        )
        raise ValueError(f"Cannot load the encoder {name!r}. {advice} ({cause}.)") from error


def _snapshot(name: str, revision: str | None, **options: Any) -> Path:
    """Return the cache's folder for the model, which is named after its commit."""
    return Path(hf_hub_download(name, "config.json", revision=revision, **options)).parent


def _read(source: str, **options: Any) -> tuple[Any, Any, list[int]]:
    options["trust_remote_code"] = False
    config = transformers.AutoConfig.from_pretrained(source, **options)
    _check(config)
    layers = [max(1, round(config.num_hidden_layers * depth)) for depth in DEPTHS]
    if config.model_type in _STACKS:
        config.num_hidden_layers = layers[-1]
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("Its tokenizer's files are missing")
    model, report = transformers.AutoModel.from_pretrained(
        source,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        output_loading_info=True,
        **options,
    )
    if any("pooler" not in key for key in report["missing_keys"]):
        raise OSError("Some of its weights are missing")
    _check_states(model, layers, torch.tensor([tokenizer("a b c d e f g h")["input_ids"]]))
    return tokenizer, model.requires_grad_(False), layers


def _check(config: Any) -> None:
    """Refuse what the configuration gives away, before any weights are downloaded."""
    if getattr(config, "is_encoder_decoder", False):
        raise Unsuitable("it is an encoder-decoder")
    masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if not masked or getattr(config, "is_decoder", False) or getattr(config, "causal", False):
        raise Unsuitable("it is a decoder or another model that cannot read both sides of a verb")
    if ".safetensors" not in (getattr(config, "transformers_weights", None) or ".safetensors"):
        raise Unsuitable("its weights are not safetensors")


@torch.inference_mode()
def _check_states(model: Any, layers: list[int], pieces: torch.Tensor) -> None:
    states = model(input_ids=pieces, output_hidden_states=True).hidden_states
    if any(states[layer].shape != (*pieces.shape, model.config.hidden_size) for layer in layers):
        raise Unsuitable("its layers do not keep a state for each word piece")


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
