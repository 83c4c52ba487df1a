"""Tiny models with random weights."""

import string

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SIZES = {"hidden_size": 32, "num_hidden_layers": 6, "num_attention_heads": 2}
PIECES = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "the", "ran", "firm", "we", "ate", "fell"]
PIECES += ["out", "##manoeuvre", "she", "for", "years", "he", "them", "soup", "lunch", "rain"]
PIECES += ["sep", "on", "us", *string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase)]


def saved_model(folder, kind="bert", **options):
    tokenizer = transformers.BertTokenizer({piece: at for at, piece in enumerate(PIECES)})
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(PIECES), **SIZES, **options)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
