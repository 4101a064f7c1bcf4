"""`serve` as a real process."""

import json
import signal
import socket
import sys
import time

import httpx
import pytest

from eventspot import InputError
from eventspot.serving.http import server
from eventspot.serving.http.models import open_models

TEXT = "甲公司宣布收购乙公司全部股权。"


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
def test_it_keeps_to_loopback_logs_no_text_and_finishes_what_it_accepted(serving, tiny_model):
    with serving("--model", tiny_model, "--threads", 1) as process:
        address = httpx.URL(process.url)
        assert address.host == "127.0.0.1"
        with httpx.Client(base_url=address, trust_env=False) as client:
            assert [m["name"] for m in client.get("/models").json()["models"]] == ["tiny"]
            client.post("/detect?secret", json={"texts": [TEXT, {"secret": 1}]})

        body = json.dumps({"texts": [TEXT] * 500}).encode()
        head = f"POST /detect HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        with socket.create_connection((address.host, address.port)) as connection:
            connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert b"100 Continue" in connection.recv(100)
            process.send_signal(signal.SIGTERM)
            while accepts(address.port):
                time.sleep(0.02)
            connection.sendall(body)
            reply = connection.makefile("rb").read().partition(b"\r\n\r\n")[2]
        assert [d["events"][0]["text"] for d in json.loads(reply)["documents"]] == ["收购"] * 500
        assert process.wait() == 0
        assert process.stderr.read() == ""


def test_a_port_in_use_is_named():
    with server.listen("127.0.0.1", 0) as taken, pytest.raises(InputError, match="in use"):
        server.listen("127.0.0.1", taken.getsockname()[1])


def test_models_need_names_of_their_own(tiny_model):
    assert list(open_models([f"mine={tiny_model}"], 1, "cpu")) == ["mine"]
    with pytest.raises(InputError, match="NAME="):
        open_models([str(tiny_model), "tiny=zh-finance"], 1, "cpu")
