"""What every request passes: checks of its origin, safe headers, counting, and error replies."""

import logging
import time
import traceback
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventspot.serving.http.metrics import Metrics
from eventspot.serving.http.replies import Refusal

_log = logging.getLogger("eventspot.serve")
_POLICY = b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Gate:
    """`hosts` are the names that the server answers to, or None for any."""

    def __init__(
        self, app: ASGIApp, hosts: Collection[str] | None, routes: Collection[str], metrics: Metrics
    ) -> None:
        self._app, self._hosts, self._routes, self._metrics = app, hosts, routes, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), 0
        route = scope["path"] if scope["path"] in self._routes else "other"

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                self._metrics.requests.labels(route, status).inc()
                self._metrics.seconds.labels(route).observe(time.perf_counter() - began)
            await send(message)

        try:
            self._check_origin(scope)
            await self._app(scope, receive, send_guarded)
        except Refusal as refusal:
            await refusal.reply()(scope, receive, send_guarded)
        except Exception as error:
            # An error's message may quote a user's text, so only its kind and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s failed with %s:\n%s", route, type(error).__name__, place)
            if not status:
                failure = Refusal(500, "The server failed on this request. Its log says where.")
                await failure.reply()(scope, receive, send_guarded)

    def _check_origin(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        # A site can point its own name at 127.0.0.1, but its requests still carry that name.
        if self._hosts is not None and _name_of(headers.get("host", "")) not in self._hosts:
            problem = "The server does not answer to this name. To add it, pass --allow-host."
            raise Refusal(400, problem, "Host")
        # Without CORS another site cannot read a reply, but it could still make the server work.
        site = headers.get("sec-fetch-site")
        if scope["method"] == "POST" and site in ("cross-site", "same-site"):
            raise Refusal(403, "Pages of other sites may not call this server.")


def _name_of(host: str) -> str:
    """Without its port, or the brackets of an IPv6 address."""
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return name.lower()
