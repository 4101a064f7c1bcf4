"""The routes. Their docstrings become the API's docs."""

from collections.abc import Collection, Mapping
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

import eventspot
from eventspot.formats.jsonl import to_record
from eventspot.runtime.detector import Detector
from eventspot.runtime.explanation import Explanation
from eventspot.serving.http import limits
from eventspot.serving.http.gate import Gate
from eventspot.serving.http.messages import (
    DetectReply,
    DetectRequest,
    ExplainRequest,
    Health,
    ModelsReply,
)
from eventspot.serving.http.openapi import Schemas
from eventspot.serving.http.parsing import parse
from eventspot.serving.http.replies import reply
from eventspot.serving.http.service import Service
from eventspot.serving.http.uploads import Uploads

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_PAGE = Path(__file__).with_name("page")
# Stated here, since the system's table of types is often wrong about scripts on Windows.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


def create_app(
    detectors: Mapping[str, Detector],
    *,
    hosts: Collection[str] | None = LOOPBACK_NAMES,
    body_megabytes: float = limits.BODY_MEGABYTES,
    queued_characters: int = limits.QUEUED_CHARACTERS,
) -> FastAPI:
    """Serves the detectors by name, to requests for one of `hosts`, or for any if that is None."""
    service, schemas = Service(detectors, queued_characters), Schemas()
    uploads = Uploads(round(body_megabytes * 1_000_000))
    # FastAPI's own docs load scripts from the internet.
    app = FastAPI(
        title="eventspot",
        summary="Finds the words that signal events in raw text.",
        version=eventspot.__version__,
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
    )

    @app.post("/detect", **schemas.route(DetectReply, takes=DetectRequest))
    async def detect(request: Request) -> Response:
        """Finds the events in each text, as the detect command does."""
        body = await uploads.receive(request)
        documents = await service.detect(parse(body, DetectRequest), len(body))
        return reply({"documents": [to_record(document) for document in documents]})

    @app.post("/explain", **schemas.route(Explanation, takes=ExplainRequest))
    async def explain(request: Request) -> Response:
        """Gives the lexicon's words over each trigger, with their senses and weights."""
        return reply(await service.explain(parse(await uploads.receive(request), ExplainRequest)))

    @app.get("/models", **schemas.route(ModelsReply))
    async def models() -> Response:
        """Lists the models that are served."""
        return reply(ModelsReply(service.models()))

    @app.get("/health", **schemas.route(Health))
    async def health() -> Response:
        """Answers once every model is loaded and warmed up."""
        return reply(Health("ok"))

    @app.get("/metrics", response_class=PlainTextResponse, response_description="Success.")
    async def metrics() -> Response:
        """Gives counts and timings, in the text format of Prometheus."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/openapi.json", include_in_schema=False)
    async def openapi() -> Response:
        return reply(schemas.document(app))

    _add_page(app)
    routes = {"/detect", "/explain", "/models", "/health", "/metrics"}
    app.add_middleware(Gate, hosts=hosts, routes=routes, metrics=service.metrics)
    return app


def _add_page(app: FastAPI) -> None:
    files = {f"/page/{file.name}": file for file in _PAGE.iterdir() if file.suffix in _MEDIA_TYPES}
    files |= {"/": _PAGE / "index.html", "/docs": _PAGE / "docs.html"}

    async def send_file(request: Request) -> Response:
        file = files[request.scope["path"]]
        return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])

    for path in files:
        app.add_route(path, send_file, include_in_schema=False)
