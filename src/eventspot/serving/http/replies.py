"""JSON replies, and the refusals that become them."""

from starlette.responses import Response

from eventspot.formats.encoder import json_bytes
from eventspot.serving.http.messages import Problem


def reply(content: object, status: int = 200) -> Response:
    return Response(json_bytes(content), status, media_type="application/json")


class Refusal(Exception):
    """Its message goes only to the client, so it may quote the request."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.status, self.field = status, field

    def reply(self) -> Response:
        return reply(Problem(str(self), self.field), self.status)


class Overloaded(Refusal):
    def __init__(self) -> None:
        super().__init__(503, "The server is busy. Try again in a moment.")

    def reply(self) -> Response:
        response = super().reply()
        response.headers["Retry-After"] = "1"
        return response
