"""The real client, talking to a stand-in for Hugging Face on this computer."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

from tests.formats.hub import tiny
from tests.formats.hub.models import shard, write_model
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.formats.hub.download import download_file, names_a_file, split_location
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.formats.hub.networks import download_size
from wvexplorer.formats.hub.token_table import read_token_table
from wvexplorer.model.errors import InputError

GLOVE = "hf:stanfordnlp/glove/glove.6B.zip"


def is_downloaded(location):
    repository, name = split_location(location)
    return bool(huggingface_hub.try_to_load_from_cache(repository, name or "model-2.safetensors"))


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path.rpartition("/")[2]))
        data = self.server.files.get(self.path.replace("/resolve/main", "")[1:])
        status, code = self.server.refusal or ((200, "") if data else (404, "EntryNotFound"))
        if self.headers.get("Authorization"):  # every token is stale here
            status, code = 401, ""
        data = data if status == 200 else b""
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD()
        self.wfile.write(data[: len(data) // 2])
        self.server.flowing.wait(10)
        self.wfile.write(data[len(data) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.requests, server.refusal = {}, [], None
    server.handle_error = lambda *_: None
    server.flowing = threading.Event()
    server.flowing.set()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 2**18)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    huggingface_hub.close_session()
    yield server
    server.flowing.set()
    server.shutdown()
    server.server_close()
    huggingface_hub.close_session()


def test_only_the_needed_shard_is_downloaded_and_only_once(hub, tmp_path, capfd):
    folder = shard(write_model(tmp_path / "model"))
    hub.files = {f"org/model/{file.name}": file.read_bytes() for file in folder.iterdir()}
    assert not is_downloaded("hf:org/model")
    assert read_token_table("hf:org/model").embedding.words[:2] == ["the", "paris"]
    fetched = {name for command, name in hub.requests if command == "GET"}
    assert fetched == {"tokenizer.json", "model.safetensors.index.json", "model-2.safetensors"}
    hub.requests.clear()
    assert is_downloaded("hf:org/model")
    assert len(read_token_table("hf:org/model").embedding) == 5
    assert hub.requests == []
    assert capfd.readouterr().err == ""


def test_a_cached_model_with_only_vocab_txt_opens_offline(hub, tmp_path):
    hub.files["org/model/vocab.txt"] = b"cat\ndog\n##s\n"
    hub.files["org/model/model.safetensors"] = save({"wte.weight": np.eye(3, dtype=np.float32)})
    read_token_table("hf:org/model")
    hub.shutdown()
    hub.server_close()
    assert read_token_table("hf:org/model").embedding.words == ["cat", "dog"]


def test_progress_never_goes_back_though_a_xet_transfer_has_two_bars(hub, monkeypatch):
    def transfer(*_, tqdm_class, **__):
        received, written = tqdm_class(total=100), tqdm_class(total=100)
        for bar, size in ((received, 40), (written, 10), (received, 40), (written, 90)):
            bar.update(size)
        return "file"

    hub.files[GLOVE[3:]], shares = bytes(100), []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", transfer)
    download_file(GLOVE, lambda _, done: shares.append(done))
    assert shares == [0, 0.4, 0.4, 0.8, 1]


def test_a_zip_is_downloaded_and_a_killed_attempt_is_cleared_away(hub, tmp_path):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for dim in (50, 100, 200, 300):
            archive.writestr(f"glove.6B.{dim}d.txt", "the" + " 0.5" * dim)
    hub.files[GLOVE[3:]] = data.getvalue()
    blobs = tmp_path / "cache" / "models--stanfordnlp--glove" / "blobs"
    blobs.mkdir(parents=True)
    (blobs / f"{hashlib.sha256(data.getvalue()).hexdigest()}.0123abcd.incomplete").touch()
    path = download_file(GLOVE)
    assert (path.name, path.read_bytes()) == ("glove.6B.zip", data.getvalue())
    assert not list(blobs.glob("*.incomplete"))


def test_a_stale_token_does_not_bar_a_public_model_and_is_named_otherwise(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", "stale")
    hub.files["some/model/v.txt"] = b"a 1 2"
    assert download_file("hf:some/model/v.txt").read_bytes() == b"a 1 2"
    hub.refusal = 401, "RepoNotFound"
    with pytest.raises(InputError, match="refused your token"):
        download_file("hf:some/private/v.txt")


def test_a_stalled_download_shows_its_bytes_and_can_be_cancelled(hub, tmp_path):
    hub.files[GLOVE[3:]] = bytes(2**21)
    hub.flowing.clear()

    def cancel(stage, done):
        if done == 0.5:
            threading.Timer(0.05, hub.flowing.set).start()
            raise TimeoutError(stage)

    with pytest.raises(TimeoutError, match=r"glove.6B.zip \(2 MB\)"):
        download_file(GLOVE, cancel)
    assert not is_downloaded(GLOVE)
    assert download_file(GLOVE).stat().st_size == 2**21


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ((403, "GatedRepo"), "gated"),
        ((401, "RepoNotFound"), "not found"),
        ((404, "EntryNotFound"), "has no file"),
        ((403, ""), "HTTP 403"),
    ],
)
def test_refusals_are_explained(hub, refusal, cause):
    hub.refusal = refusal
    with pytest.raises(InputError, match=cause):
        download_file(GLOVE)


def test_offline(hub, monkeypatch, capfd):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(InputError, match="seem to be offline"):
        read_token_table("hf:org/model")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
        read_token_table("hf:org/model")
    assert capfd.readouterr().err == ""


def test_a_cache_that_cannot_be_written(hub, tmp_path):
    hub.files[GLOVE[3:]] = b"data"
    (tmp_path / "cache").touch()
    with pytest.raises(InputError, match="HF_HOME"):
        download_file(GLOVE)


@pytest.mark.parametrize("location", ["hf:", "hf:a b/c", "hf:../x/y", "hf:a/b/../c", "a/b/c"])
def test_malformed_locations(location):
    with pytest.raises(InputError, match="not of the form"):
        download_file(location)


def test_only_glove_names_a_file():
    assert [entry.location for entry in DOWNLOADS if names_a_file(entry.location)] == [GLOVE]
    assert not names_a_file("some/local/path")
    assert not names_a_file("hf:org/model/")


def test_a_model_tells_its_size_first_and_then_runs_offline(hub, tmp_path):
    folder = Path(tiny.write_model(tmp_path / "tiny"))
    hub.files |= {f"org/tiny/{file.name}": file.read_bytes() for file in folder.iterdir()}
    large = ("model.safetensors", "tokenizer.json")
    assert download_size("hf:org/tiny") == sum((folder / name).stat().st_size for name in large)
    assert [name for method, name in hub.requests if method == "GET"] == ["config.json"]
    expected = Encoder(str(folder)).texts(["the dog"])
    assert (Encoder("hf:org/tiny").texts(["the dog"]) == expected).all()
    hub.requests.clear()
    assert (Encoder("hf:org/tiny").texts(["the dog"]) == expected).all()
    assert (download_size("hf:org/tiny"), hub.requests) == (0, [])
    hub.refusal = 403, "GatedRepo"
    with pytest.raises(InputError, match="is gated"):
        download_size("hf:org/other")
