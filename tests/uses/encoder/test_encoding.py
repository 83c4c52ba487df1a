import platform
import shutil
import sys

import numpy as np
import pytest

import verbclust_lab as vc
from tests.corpus.notation import GERMAN
from tests.uses.encoder.models import saved_model
from tests.uses.sense_corpus import PEOPLE, SMALL_MODEL, clause, extracted
from verbclust_lab.bundled import senses as bundled_senses
from verbclust_lab.bundled import vectors as bundled_vectors
from verbclust_lab.data import vectors as bundling
from verbclust_lab.uses.encoder import encoding

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from verbclust_lab.uses.encoder import model  # noqa: E402
from verbclust_lab.uses.encoder.model import REACH, Encoder  # noqa: E402

pytestmark = pytest.mark.slow

LOCAL = {"local_files_only": True}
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


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return saved_model(tmp_path_factory.mktemp("tiny"))


def read(encoder, places):
    windows, found = [encoder.window(*place) for place in places], {}
    for batch in encoder.batches(windows):
        found.update(zip(batch, encoder.read(batch), strict=True))
    return np.array([found[window] for window in windows])


def plain_twin(name, layers):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **LOCAL)
    whole = transformers.AutoModel.from_pretrained(name, **LOCAL)
    for sentence, start, end in PLACES:
        pieces = tokenizer(sentence, return_offsets_mapping=True, return_tensors="pt")
        spans = pieces.pop("offset_mapping")[0]
        own = (spans[:, 0] < end) & (spans[:, 1] > start)
        pieces.pop("token_type_ids", None)
        states = whole(**pieces, output_hidden_states=True).hidden_states
        yield np.mean([states[layer][0, own].mean(dim=0).detach().numpy() for layer in layers], 0)


@pytest.mark.parametrize(("halved", "error"), [(True, 0.02), (False, 1e-4)])
def test_vectors_are_those_of_a_plain_forward_pass(monkeypatch, halved, error):
    monkeypatch.setattr(model, "has_bfloat16", lambda: halved)
    encoder = Encoder(SMALL_MODEL)
    assert encoder.layers == [3, 4, 5]
    plain = np.array(list(plain_twin(SMALL_MODEL, encoder.layers)))
    errors = np.linalg.norm(read(encoder, PLACES) - plain, axis=1) / np.linalg.norm(plain, axis=1)
    assert errors.max() < error


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("roberta", {}),
        ("distilbert", {}),
        ("mpnet", {}),
        ("albert", {"num_hidden_groups": 2}),
        ("modernbert", {"pad_token_id": 0, "initializer_range": 0.2}),
    ],
)
def test_other_architectures_give_the_states_of_the_whole_model(
    tmp_path, monkeypatch, kind, options
):
    monkeypatch.setattr(model, "has_bfloat16", lambda: False)
    folder = saved_model(tmp_path, kind, **options)
    plain = np.array(list(plain_twin(folder, [3, 4, 5])))
    assert read(Encoder(folder), PLACES) == pytest.approx(plain, abs=1e-4)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    alone = read(encoder, PLACES[:1])[0]
    assert read(encoder, PLACES[2:3] * 20 + PLACES[:1])[-1] == pytest.approx(alone, abs=1e-5)


def test_a_window_is_short_in_any_script_and_missing_where_no_piece_spells_the_verb(encoder):
    long, chinese = "word " * 5000 + "ran " + "word " * 5000, "我" * 500 + "行" + "我" * 500
    windows = [encoder.window(long, 25000, 25003), encoder.window(chinese, 500, 501)]
    assert [(len(w.pieces), w.start) for w in windows] == [(2 * REACH + 3, REACH + 1)] * 2
    assert [encoder.tokenizer.id_to_token(w.pieces[w.start]) for w in windows] == ["ran", "行"]
    assert encoder.window("a \u200b", 2, 3) is None


def test_verbs_that_the_model_cannot_spell_get_no_vector_and_a_note(tmp_path, tiny):
    lines = [clause(who, verb, verb) for verb in ("ran", "ᏣᎳ", "ᎦᏬ") for who in PEOPLE]
    uses = extracted(tmp_path, lines)
    with pytest.warns(UserWarning, match="16 of 24 uses, which got no vector. 2 verbs, such as"):
        data = uses.encode(tiny, cache=tmp_path).encode(tiny, cache=tmp_path).verbs()
    assert list(data.vectors.index[data.vectors.any(axis=1)]) == ["ran"]
    assert sum("no word pieces" in note for note in data.notes) == 1


def test_a_verbs_senses_do_not_depend_on_the_other_verbs_selected(uses, tmp_path):
    among, alone = (
        some.encode(SMALL_MODEL, cache=tmp_path / str(len(some))).senses().select("run").to_frame()
        for some in (uses, uses.select("run"))
    )
    assert among["sense"].nunique() > 2 and among["sense"].equals(alone["sense"])


def test_common_verbs_are_sampled_and_every_verb_gets_a_vector(uses, tmp_path):
    encoded = uses.encode(SMALL_MODEL, per_verb=10, cache=tmp_path, progress=False)
    assert len(encoded) == len(uses)
    assert len(encoded._selected.vectors.rows) == 10 + 10 + 10 + 3
    data = encoded.verbs()
    assert data.encoder == SMALL_MODEL and data.vectors.shape == (4, 384)
    assert uses.verbs().vectors is None


def test_a_cancelled_run_resumes(uses, tmp_path, monkeypatch, tiny):
    counted, real = [], Encoder.read
    monkeypatch.setattr(Encoder, "read", lambda e, b: counted.extend(b) or real(e, b))

    def cancel(done, total):
        assert total == len(uses)
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        uses.encode(tiny, cache=tmp_path, progress=cancel)
    before, seen = len(counted), []
    uses.encode(tiny, cache=tmp_path, progress=lambda done, _: seen.append(done))
    assert 0 < before < len(counted) == len(set(counted))
    assert seen == sorted(seen) and seen[-1] == len(uses)


def test_extract_keeps_the_vectors_in_its_folder(tmp_path, monkeypatch, tiny):
    monkeypatch.setattr(encoding, "user_cache_path", lambda _: tmp_path / "cache")
    found = extracted(tmp_path, out=tmp_path / "results", encode=tiny)
    assert vc.read_uses(tmp_path / "results").verbs().vectors.equals(found.verbs().vectors)


def test_the_default_model_follows_the_language(uses, tmp_path):
    assert encoding.default_model(uses._selected) == encoding.ENGLISH
    german = extracted(tmp_path, [GERMAN], language="de")
    assert encoding.default_model(german._selected) == encoding.MULTILINGUAL
    french = extracted(tmp_path, [GERMAN], language="fr")
    assert encoding.default_model(french._selected).endswith("LaBSE")


def test_a_step_names_the_model_of_its_revision(uses, tmp_path, monkeypatch):
    monkeypatch.setitem(encoding._BY_LANGUAGE, "en", SMALL_MODEL)
    options = uses.encode(per_verb=1, cache=tmp_path).steps[-1].options
    assert options["model"] == SMALL_MODEL and len(options["revision"]) == 40


def test_what_cannot_be_had_is_said_clearly(uses, tmp_path, monkeypatch, tiny):
    shutil.copy(f"{tiny}/tokenizer.json", tmp_path / f"{Encoder(tiny).identity}.sqlite")
    with pytest.raises(ValueError, match="Delete that file if it is damaged"):
        uses.encode(tiny, cache=tmp_path)
    with pytest.raises(ValueError, match="per_verb must be"):
        uses.encode(per_verb=0)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match="pip install torch transformers"):
        uses.encode()
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(ValueError, match="no build for Intel Macs"):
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
