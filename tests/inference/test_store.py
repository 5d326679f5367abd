import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ornimetrics.errors import ModelError
from ornimetrics.inference import loader
from ornimetrics.inference.manifest import ModelFile, all_models, choose
from ornimetrics.inference.store import fetch, locate
from ornimetrics.messages.sense import ModelStatus, WorkerConfig
from ornimetrics.messages.sight import Encode
from ornimetrics.settings.model import Settings
from ornimetrics.sight import loading
from ornimetrics.sight.imaging import to_jpeg
from ornimetrics.sight.sense import Sight
from tests.inference.fixtures import chickadee, default_file
from tests.support.process import until

pytestmark = pytest.mark.usefixtures("default_models")

WEIGHTS = bytes(range(256)) * 4000


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        fault = self.server.fault
        if fault == "stalled":
            self.server.go_on.wait()
        body, part = WEIGHTS[::-1] if fault == "corrupt" else WEIGHTS, self.headers["Range"]
        self.server.ranges.append(part)
        if part := part and fault != "no ranges" and part.removeprefix("bytes=").split("-"):
            body = body[int(part[0]) : int(part[1]) + 1]
        self.send_response(404 if fault in {"gone", "stalled"} else 206 if part else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:600_000] if fault == "cut off" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch, folder):
    for role, use in (
        ("backbone", "weights"),
        ("detector", "model"),
        ("animals", "weights"),
        ("species", "model"),
        ("species", "labels"),
        ("sample", "photo"),
    ):
        (folder / choose(role, {}).files[use].name).symlink_to(default_file(role, use))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.ranges = []
        server.fault, server.asked, server.go_on = None, 0, threading.Event()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.go_on.set()
        server.shutdown()


def spec_of(*, checksum=True):
    known = {"size": len(WEIGHTS), "sha256": hashlib.sha256(WEIGHTS).hexdigest()} if checksum else {}
    return replace(choose("detector", {}), files={"model": ModelFile("a.onnx", hub="some/model", **known)})


@pytest.mark.parametrize("checksum", [True, False])
def test_a_file_is_downloaded_once_and_again_when_it_is_damaged(host, checksum):
    shares = []
    path = fetch(spec_of(checksum=checksum), lambda _, share: shares.append(share))["model"]
    fetch(spec_of(checksum=checksum))
    assert (host.asked, shares[0] < 1, shares[-1]) == (1, True, 1)
    path.write_bytes(b"\xff" + WEIGHTS[1:])
    assert fetch(spec_of(checksum=checksum))["model"].read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("fault", "checksum", "cause"),
    [("cut off", False, "connection failed"), ("corrupt", True, "wrong checksum"), ("gone", True, "answered 404")],
)
def test_a_bad_download_is_never_used(host, fault, checksum, cause):
    host.fault = fault
    with pytest.raises(ModelError, match=cause):
        fetch(spec_of(checksum=checksum))
    assert locate(spec_of(checksum=checksum).files["model"]) is None
    host.fault = None
    assert fetch(spec_of(checksum=checksum))["model"].read_bytes() == WEIGHTS


def part_of_the_weights(start=100_000):
    file = ModelFile(
        "a.bin", len(WEIGHTS) - start, hashlib.sha256(WEIGHTS[start:]).hexdigest(), hub="a/b", offset=start
    )
    return replace(spec_of(), files={"model": file})


def test_a_part_of_a_file_is_downloaded_and_goes_on_where_it_was_cut_off(host):
    host.fault = "cut off"
    with pytest.raises(ModelError, match="connection failed"):
        fetch(part_of_the_weights())
    assert fetch(part_of_the_weights())["model"].read_bytes() == WEIGHTS[100_000:]
    first, second = (int(each.removeprefix("bytes=").split("-")[0]) for each in host.ranges)
    assert first == 100_000
    assert second > 500_000


def test_a_server_without_ranges_sends_a_file_again_and_cannot_send_a_part(host):
    host.fault = "cut off"
    with pytest.raises(ModelError):
        fetch(spec_of())
    host.fault = "no ranges"
    assert fetch(spec_of())["model"].read_bytes() == WEIGHTS
    with pytest.raises(ModelError, match="cannot send a part"):
        fetch(part_of_the_weights())


def test_two_at_once_download_it_once(host):
    with ThreadPoolExecutor(2) as threads:
        assert [files["model"].read_bytes() for files in threads.map(fetch, [spec_of()] * 2)] == [WEIGHTS] * 2
    assert host.asked == 1


def test_a_second_opinion_that_is_off_is_not_downloaded_and_its_cost_is_told(host):
    sent = []
    models = loading.SightModelLoader(sent.append).refresh(Settings(models={"second_opinion": "off"}))
    assert (models.classifier.second_opinion, host.asked) == (None, 0)
    assert (sent[-1].model, sent[-1].state, sent[-1].problem) == ("off", "ready", None)
    assert "an animal" in sent[-1].cost


def test_a_missing_model_is_tried_again_but_not_at_once(host, monkeypatch):
    host.fault, sent = "gone", []
    place = loader.Loader(lambda _, files: files["model"].read_bytes(), sent.append)
    assert (place.fill(spec_of()), place.fill(spec_of()), host.asked) == (None, None, 1)
    host.fault, now = None, loader.time.monotonic()
    monkeypatch.setattr(loader.time, "monotonic", lambda: now + loader.FIRST_RETRY)
    assert place.fill(spec_of()) == WEIGHTS
    assert [sent[0].state, sent[1].state, sent[-1].state] == ["missing", "downloading", "ready"]


def test_neither_a_stalled_download_nor_an_unknown_model_holds_up_sight(host, monkeypatch):
    monkeypatch.setattr(loading, "DOWNLOAD_WAIT_SECONDS", 0.1)
    host.fault, statuses = "stalled", {}

    def note(status):
        if isinstance(status, ModelStatus):
            statuses[status.role] = status

    sight = Sight(WorkerConfig(Settings(models={"species": "edge-nabirds", "detector": "deleted"})), note)
    try:
        until(lambda: statuses.keys() >= {"backbone", "detector", "species"})
        assert sight.answer(Encode((to_jpeg(chickadee()),))).features.shape == (1, 1280)
        assert "no detector model called 'deleted'" in statuses["detector"].problem
        assert statuses["species"].problem is None
        host.go_on.set()
        assert "answered 404" in until(lambda: statuses["species"].problem)
        assert "an animal" in until(lambda: statuses.get("second_opinion")).cost
        assert {role for role, status in statuses.items() if status.state != "ready"} == {"second_opinion"}
        assert not sight.stalled()
    finally:
        sight.close()


def test_every_file_from_the_hub_is_pinned_to_a_revision():
    files = [file for spec in all_models().values() for file in spec.files.values() if file.hub]
    assert [file.name for file in files if len(file.revision or "") != 40] == []
