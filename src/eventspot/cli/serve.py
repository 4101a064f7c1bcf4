"""`eventspot serve`: the detector over HTTP, with a page to try it on."""

from importlib.util import find_spec
from typing import Annotated

from eventspot.cli.console import note
from eventspot.cli.options import Device, Threads, option
from eventspot.document import MissingExtraError
from eventspot.serving.http import limits


def serve(
    model: Annotated[
        list[str],
        option("[NAME=]M", "A model to serve. Repeatable; the first is the default."),
    ],
    host: Annotated[str, option("ADDRESS", "0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, option("N", "0 takes any free port.", min=0, max=65535)] = 8000,
    allow_host: Annotated[
        list[str] | None, option("NAME", "Answer to this host name too. Repeatable.")
    ] = None,
    max_body: Annotated[
        float, option("MB", "Larger requests get 413.", min=0.001, max=1000)
    ] = limits.BODY_MEGABYTES,
    max_queue: Annotated[
        int, option("CHARACTERS", "With more waiting, requests get 503.", min=1)
    ] = limits.QUEUED_CHARACTERS,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Find events over HTTP, and on a page in the browser."""
    if not all(map(find_spec, ("fastapi", "prometheus_client", "uvicorn"))):
        raise MissingExtraError("Serving", "serve")
    from eventspot.serving.http import server
    from eventspot.serving.http.app import create_app
    from eventspot.serving.http.models import open_models

    with server.listen(host, port) as listener:
        detectors = open_models(model, threads, device)
        app = create_app(
            detectors,
            hosts=server.allowed_hosts(listener, host, allow_host or ()),
            body_megabytes=max_body,
            queued_characters=max_queue,
        )
        if not server.is_private(listener):
            note("Anyone who can reach this port can use the server. It asks for no password.")
        note(f"Serving {', '.join(detectors)} at {server.url_of(listener)} (Ctrl-C stops it)")
        server.run(app, listener)
