"""`load` against a stand-in for the Hub, on loopback, through the real client."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import eventspot
from eventspot import ModelError

OLD, NEW = "a" * 40, "b" * 40
PROGRAM = """
import json, sys
import eventspot

def threshold(name, revision):
    try:
        return eventspot.load(name, revision=revision).threshold
    except eventspot.ModelError as error:
        return str(error)

print(json.dumps([threshold(*given) for given in json.loads(sys.argv[1])]))
"""


@pytest.fixture
def hub(tiny_model):
    files = {file.name: file.read_bytes() for file in tiny_model.iterdir()} | {"evil.py": b"1/0"}
    manifest, asked = json.loads(files["model.json"]), set()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            repository, _, rest = self.path.partition("/resolve/")
            revision, _, name = rest.partition("/")
            commit = {"main": NEW, "v1": OLD, NEW: NEW, OLD: OLD}.get(revision)
            if repository != "/acme/events" or not commit:
                return self.send_error(404)
            asked.add(name)
            own = manifest | {"threshold": 0.25 if commit == OLD else 0.75}
            self.body = json.dumps(own).encode() if name == "model.json" else files[name]
            self.send_response(200)
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha256(self.body).hexdigest())
            self.send_header("Content-Length", str(len(self.body)))
            return self.end_headers()

        def do_GET(self):
            self.body = b""
            self.do_HEAD()
            self.wfile.write(self.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_repository_opens_at_its_revision_and_only_its_data_is_fetched(hub, tmp_path):
    address, asked = hub
    names = [("acme/events", None), ("acme/events", "v1"), ("acme/events@v1", None), ("a/b", None)]
    settings = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-c", PROGRAM, json.dumps(names)]
    *found, missing = json.loads(subprocess.check_output(command, env=os.environ | settings))
    assert found == [0.75, 0.25, 0.25]
    assert "a/b is no folder here" in missing
    assert "evil.py" not in asked


def test_a_slip_in_a_path_fetches_nothing(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("eventspot.runtime.bundled.fetch_model")
    with pytest.raises(ModelError, match="There is no model 'models/mine'"):
        eventspot.load("models/mine")
    with pytest.raises(ModelError, match="has revisions"):
        eventspot.load("zh-finance", revision="v1")
