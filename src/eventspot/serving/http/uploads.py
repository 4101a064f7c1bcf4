"""Receives request bodies, within bounds on their size, their time and their sum."""

import asyncio

from starlette.requests import ClientDisconnect, Request

from eventspot.serving.http import limits
from eventspot.serving.http.replies import Overloaded, Refusal

_FULL_BODIES_AT_ONCE = 16
_ALWAYS_RECEIVED = 65_536  # bytes, so that stalled uploads cannot shut out small requests


class Uploads:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._held = 0

    async def receive(self, request: Request) -> bytearray:
        self._check_size(int(request.headers.get("content-length", 0)))
        body = bytearray()
        try:
            async with asyncio.timeout(limits.UPLOAD_SECONDS):
                async for chunk in request.stream():
                    self._check_size(size := len(body) + len(chunk))
                    crowded = self._held > _FULL_BODIES_AT_ONCE * self._most_bytes
                    if crowded and size > _ALWAYS_RECEIVED:
                        raise Overloaded
                    body += chunk
                    self._held += len(chunk)
        except TimeoutError:
            raise Refusal(408, f"The body took over {limits.UPLOAD_SECONDS} s to arrive.") from None
        except ClientDisconnect:
            raise Refusal(400, "The connection closed before the body ended.") from None
        finally:
            self._held -= len(body)
        return body

    def _check_size(self, size: int) -> None:
        if size > self._most_bytes:
            raise Refusal(
                413,
                f"The body is over {self._most_bytes:,} bytes. Send less in each request, or "
                "start the server with a larger --max-body.",
            )
