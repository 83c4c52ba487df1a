"""Loading, against a Hub on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.uses.encoder.models import saved_model, torch, transformers
from tests.uses.sense_corpus import extracted
from verbclust_lab.uses.encoder.loading import load

pytestmark = pytest.mark.slow
COMMIT, NAME = "c" * 40, "someone/model"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        file = self.server.folder / self.path.rpartition("/")[2]
        found = "/resolve/" in self.path and file.is_file()
        content = file.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", str(len(content)))
        if found:
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
        else:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serve a tiny model. A request to convert it is noted, and never made."""
    from huggingface_hub import constants

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.requests, server.conversions = Path(saved_model(tmp_path / "hub")), [], []
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)

    def convert(name, **_):
        server.conversions.append(name)
        return None, "main", False

    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", convert)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_model_without_safetensors_is_refused_and_no_conversion_is_asked_for(hub):
    (hub.folder / "model.safetensors").unlink()
    torch.save({}, hub.folder / "pytorch_model.bin")
    for revision in (None, None, "main"):
        with pytest.raises(ValueError, match="Only safetensors weights are read"):
            load(NAME, revision)
    assert not hub.conversions and not any(path.endswith(".bin") for path in hub.requests)
    # The library by itself does ask.
    with pytest.raises(OSError):
        transformers.AutoModel.from_pretrained(NAME, use_safetensors=True)
    assert hub.conversions == [NAME]


def test_a_cached_model_loads_with_no_request_and_its_revision_is_recorded(hub, tmp_path):
    assert load(NAME).revision == COMMIT and hub.requests
    hub.requests.clear()
    data = extracted(tmp_path).encode(NAME, per_verb=1, cache=tmp_path).verbs()
    assert f"The encoder was {NAME}, at revision {COMMIT}." in data.notes
    assert load(NAME, COMMIT).revision == COMMIT and not hub.requests


def test_an_interrupted_download_is_finished(hub, tmp_path):
    load(NAME)
    next((tmp_path / "cache").glob("*/snapshots/*/model.safetensors")).unlink()
    assert load(NAME).layers == [3, 4, 5]


@pytest.mark.parametrize(
    ("kind", "options"), [("gpt2", {}), ("llama", {}), ("t5", {}), ("bert", {"is_decoder": True})]
)
def test_a_decoder_is_refused_before_its_weights_are_downloaded(hub, kind, options):
    transformers.AutoConfig.for_model(kind, **options).save_pretrained(hub.folder)
    with pytest.raises(ValueError, match="decoder.* Choose an encoder such as BERT"):
        load(NAME)
    assert not any("safetensors" in path for path in hub.requests)


def test_a_wrong_name_or_folder_is_said_clearly(tmp_path):
    with pytest.raises(ValueError, match="Cannot load the encoder .* must hold config.json"):
        load(str(tmp_path))
    with pytest.raises(ValueError, match="Cannot load the encoder .* Check its name"):
        load(str(tmp_path / "nowhere"))
