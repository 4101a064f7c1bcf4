"""The routes, through the app itself."""

import asyncio
import json
import re
import threading

import httpx
import pytest

import eventspot
from eventspot.formats.encoder import json_bytes
from eventspot.formats.jsonl import to_record
from eventspot.serving.http.app import create_app

TEXT = "😀甲公司宣布收购乙公司全部股权。"
pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def detectors(tiny_model):
    return {"tiny": eventspot.load(tiny_model, 1), "en": eventspot.load("en-general", 1)}


def client_of(detectors, **limits):
    transport = httpx.ASGITransport(create_app(detectors, **limits))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


@pytest.fixture
def client(detectors):
    return client_of(detectors, body_megabytes=0.2)


class Held:
    """A detector that waits to be let go, and fails on a text that says so."""

    def __init__(self, detector):
        self.detector, self.go, self.batches = detector, threading.Event(), []
        self.threads, self.threshold = 1, detector.threshold

    def pipe(self, documents, *more):
        self.go.wait(30)
        self.batches.append(documents := list(documents))
        if any("secret" in document.text for document in documents):
            raise RuntimeError(documents)
        return self.detector.pipe(documents, *more)


async def queued(client, texts):
    """Posts each text alone, and returns when the server has seen them all."""
    posts = [asyncio.create_task(client.post("/detect", json={"texts": [t]})) for t in texts]
    for _ in range(100):
        await asyncio.sleep(0)
    return posts


async def test_detect_gives_the_librarys_records(client, detectors):
    texts = [TEXT, "", {"id": 7, "text": "股东昨日减持丙集团的股票。", "source": {"page": 2}}]
    for threshold in (None, 0.001):
        reply = await client.post("/detect", json={"texts": texts, "threshold": threshold})
        records = map(to_record, detectors["tiny"].pipe(texts, threshold))
        assert reply.json()["documents"] == json.loads(json_bytes(list(records)))
    assert reply.json()["documents"][2]["source"] == {"page": 2}
    reply = await client.post("/detect", json={"texts": ["Rebels attacked."], "model": "en"})
    assert reply.json()["documents"][0]["events"][0]["type"] == "Attack"


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        (b"", 400, "body"),
        (b'{"texts": ["a"', 400, "body"),
        (b"[" * 100_000, 422, "body"),
        (b"{}", 422, "texts"),
        (b'{"text": "a"}', 422, "text"),
        (b'\xef\xbb\xbf{"texts": 1}', 422, "texts"),
        (b'{"texts": "a"}', 422, "texts"),
        (b'{"texts": ["a", 3]}', 422, "texts[1]"),
        (b'{"texts": ["a", {"id": 1}]}', 422, "texts[1].text"),
        (b'{"texts": [{"text": "a", "tokens": [[0, 9]]}]}', 422, "texts[0]"),
        (b'{"texts": ["a", "\\ud800"]}', 422, "texts[1]"),
        (b'{"texts": ["\xff"]}', 422, "texts[0]"),
        (b'{"texts": ["a"], "threshold": 2}', 422, "threshold"),
        (b'{"texts": ["a"], "model": "zh-finance"}', 422, "model"),
        ('{"texts": ["a", "Это совсем другой язык"]}'.encode(), 422, "texts[1]"),
        (json.dumps({"texts": [""] * 10_001}).encode(), 413, "texts"),
    ],
    ids=lambda value: repr(value)[:30],
)
async def test_a_bad_request_names_its_field(client, body, status, field):
    reply = await client.post("/detect", content=body)
    assert (reply.status_code, reply.json()["field"]) == (status, field)


async def test_a_large_body_gets_413_with_or_without_a_stated_length(client):
    async def endless():
        while True:
            yield b" " * 10_000

    assert (await client.post("/detect", content=b" " * 200_001)).status_code == 413
    assert (await client.post("/detect", content=endless())).status_code == 413


async def test_waiting_requests_share_a_batch_and_a_bad_one_spares_the_rest(detectors, caplog):
    client = client_of({"tiny": (held := Held(detectors["tiny"]))})
    posts = await queued(client, [TEXT, TEXT, "Это совсем другой язык", "secret", TEXT[1:]])
    held.go.set()
    replies = await asyncio.gather(*posts)
    assert [reply.status_code for reply in replies] == [200, 200, 422, 500, 200]
    assert [len(batch) for batch in held.batches[:2]] == [1, 4]
    assert replies[4].json()["documents"][0]["text"] == TEXT[1:]
    assert "RuntimeError" in caplog.text
    assert "'secret'" not in caplog.text + replies[3].text


async def test_overload_is_refused_at_once_and_passes(detectors):
    client = client_of({"tiny": (held := Held(detectors["tiny"]))}, queued_characters=60)
    posts = await queued(client, [TEXT, TEXT])
    refused = await client.post("/detect", json={"texts": [TEXT]})
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert (await client.get("/health")).json() == {"status": "ok"}
    held.go.set()
    assert [reply.status_code for reply in await asyncio.gather(*posts)] == [200, 200]
    assert (await client.post("/detect", json={"texts": [TEXT]})).status_code == 200


async def test_other_sites_and_other_host_names_are_refused(client):
    assert (await client.get("/models", headers={"Host": "evil.example"})).status_code == 400
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert (await client.post("/detect", json={"texts": []}, headers=foreign)).status_code == 403


async def test_models_metrics_and_explain(client):
    models = (await client.get("/models")).json()["models"]
    assert [(m["name"], m["explains"]) for m in models] == [("tiny", True), ("en", False)]
    [trigger] = (await client.post("/explain", json={"text": TEXT})).json()["triggers"]
    assert trigger["words"][0]["text"] == "收购"
    assert (await client.post("/explain", json={"text": "a", "model": "en"})).status_code == 422
    await client.post("/detect", json={"texts": [TEXT, TEXT]})
    await client.get("/some/private/words")
    metrics = (await client.get("/metrics")).text
    assert 'eventspot_texts_total{model="tiny"} 2.0' in metrics
    assert "private" not in metrics


async def test_openapi_describes_every_shape_that_it_names(client):
    described = (await client.get("/openapi.json")).json()
    assert set(described["paths"]) == {"/detect", "/explain", "/models", "/health", "/metrics"}
    named = set(re.findall(r'schemas/(\w+)"', json.dumps(described)))
    assert {"DetectRequest", "Event"} <= named <= set(described["components"]["schemas"])
