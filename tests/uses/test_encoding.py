import shutil
import sys

import numpy as np
import pytest

import verbclust_lab as vc
from tests.corpus.notation import GERMAN
from tests.uses.sense_corpus import SMALL_MODEL, extracted
from verbclust_lab.bundled import senses as bundled_senses
from verbclust_lab.bundled import vectors as bundled_vectors
from verbclust_lab.data import vectors as bundling
from verbclust_lab.uses.encoder import encoding

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from verbclust_lab.uses.encoder import encoder_int8  # noqa: E402
from verbclust_lab.uses.encoder.model import (  # noqa: E402
    REACH,
    Encoder,
)

PLACES = [
    ("She ran the firm for years.", 4, 7),
    ("He  outmanoeuvred them.", 4, 17),
    ("We ate the soup for lunch.", 3, 6),
    ("Rain fell [SEP] 🙂 on us.", 5, 9),
]


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    return extracted(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def encoder():
    return Encoder(SMALL_MODEL)


def read(encoder, places):
    windows, found = encoder.windows(places), {}
    for batch in encoder.batches(windows):
        found.update(zip(batch, encoder.read(batch), strict=True))
    return np.array([found[window] for window in windows])


def plain_twin(name, layers):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True)
    model = transformers.AutoModel.from_pretrained(name)
    for sentence, start, end in PLACES:
        pieces = tokenizer(sentence, return_offsets_mapping=True, return_tensors="pt")
        spans = pieces.pop("offset_mapping")[0]
        own = (spans[:, 0] < end) & (spans[:, 1] > start)
        states = model(**pieces, output_hidden_states=True).hidden_states
        yield [states[layer][0, own].mean(dim=0).detach().numpy() for layer in layers]


@pytest.mark.parametrize(("levels", "error"), [(127, 0.1), (63, 0.1), (None, 1e-4)])
def test_vectors_are_those_of_a_plain_forward_pass(monkeypatch, levels, error):
    monkeypatch.setattr(encoder_int8, "suits", lambda _: bool(levels))
    monkeypatch.setattr(encoder_int8, "weight_levels", lambda: levels)
    encoder = Encoder(SMALL_MODEL)
    assert encoder.layers == [3, 4, 5]
    plain = np.array(list(plain_twin(SMALL_MODEL, encoder.layers)))
    errors = np.linalg.norm(read(encoder, PLACES) - plain, axis=2) / np.linalg.norm(plain, axis=2)
    assert errors.max() < error


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "mpnet"])
def test_other_architectures_load_from_a_folder(tmp_path, kind):
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_MODEL)
    sizes = {"hidden_size": 32, "num_hidden_layers": 6, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    plain = np.array(list(plain_twin(tmp_path, [3, 4, 5])))
    assert read(Encoder(str(tmp_path)), PLACES) == pytest.approx(plain, abs=0.05)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    assert len({len(window.pieces) for window in encoder.windows(PLACES[::2])}) == 1
    assert read(encoder, PLACES)[0] == pytest.approx(read(encoder, PLACES[:1])[0], abs=1e-3)


def test_a_window_is_short_in_any_script_and_missing_where_no_piece_spells_the_verb(encoder):
    long, chinese = "word " * 5000 + "ran " + "word " * 5000, "我" * 500 + "行" + "我" * 500
    *windows, lost = encoder.windows(
        [(long, 25000, 25003), (chinese, 500, 501), ("a \u200b", 2, 3)]
    )
    assert [(len(w.pieces), w.start) for w in windows] == [(2 * REACH + 3, REACH + 1)] * 2
    assert [encoder._tokenizer.id_to_token(w.pieces[w.start]) for w in windows] == ["ran", "行"]
    assert lost is None


def test_common_verbs_are_sampled_and_every_verb_gets_a_vector(uses, tmp_path):
    encoded = uses.encode(SMALL_MODEL, per_verb=10, cache=tmp_path, progress=False)
    assert len(encoded) == len(uses)
    assert len(encoded._selected.vectors.rows) == 10 + 10 + 10 + 3
    data = encoded.verbs()
    assert data.encoder == SMALL_MODEL and data.vectors.shape == (4, 384)
    assert uses.verbs().vectors is None


def test_a_cancelled_run_resumes(uses, tmp_path, monkeypatch):
    counted, real = [], Encoder.read
    monkeypatch.setattr(Encoder, "read", lambda e, b: counted.extend(b) or real(e, b))

    def cancel(done, total):
        assert total == len(uses)
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        uses.encode(SMALL_MODEL, cache=tmp_path, progress=cancel)
    before, seen = len(counted), []
    uses.encode(SMALL_MODEL, cache=tmp_path, progress=lambda done, _: seen.append(done))
    assert 0 < before < len(counted) == len(set(counted))
    assert seen == sorted(seen) and seen[-1] == len(uses)


def test_extract_keeps_the_vectors_in_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "user_cache_path", lambda _: tmp_path / "cache")
    found = extracted(tmp_path, out=tmp_path / "results", encode=SMALL_MODEL)
    assert vc.read_uses(tmp_path / "results").verbs().vectors.equals(found.verbs().vectors)


def test_the_default_model_follows_the_language(uses, tmp_path):
    assert encoding.default_model(uses) == encoding.ENGLISH
    german = extracted(tmp_path, [GERMAN], language="de")
    assert encoding.default_model(german) == encoding.MULTILINGUAL


def test_what_cannot_be_had_is_said_clearly(uses, tmp_path, monkeypatch, encoder):
    folder = tmp_path / "model"
    folder.mkdir()
    with pytest.raises(ValueError, match="Cannot load the encoder .* must hold config.json"):
        uses.encode(folder)
    with pytest.raises(ValueError, match="Cannot load the encoder .* Check its name"):
        uses.encode(tmp_path / "nowhere")
    encoder._model.config.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(SMALL_MODEL).save_pretrained(folder)
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(ValueError, match="safetensors"):
        uses.encode(folder)
    shutil.copy(folder / "tokenizer.json", tmp_path / f"{encoder.identity}.sqlite")
    with pytest.raises(ValueError, match="Delete that file if it is damaged"):
        uses.encode(SMALL_MODEL, cache=tmp_path)
    with pytest.raises(ValueError, match="per_verb must be"):
        uses.encode(per_verb=0)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match="pip install torch transformers"):
        uses.encode()


def test_what_is_bundled_reads_back_as_it_was_found(uses, tmp_path, monkeypatch):
    monkeypatch.setattr(bundling, "ENGLISH", SMALL_MODEL)
    for module in (bundled_vectors, bundled_senses):
        monkeypatch.setattr(module, "read_arrays", lambda name: dict(np.load(tmp_path / name)))
    bundling.write(uses, ["run"], tmp_path, tmp_path)
    found = uses.encode(SMALL_MODEL, cache=tmp_path).senses()
    read = vc.Uses(bundled_senses.with_senses(uses._selected)).senses()
    assert read.to_frame()["sense"].equals(found.to_frame()["sense"])
    ours, theirs = (each.verbs().vectors.to_numpy() for each in (read, found))
    assert np.linalg.norm(ours - theirs) < 0.15 * np.linalg.norm(theirs - theirs.mean(axis=0))
