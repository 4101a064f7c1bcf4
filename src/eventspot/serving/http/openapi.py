"""Describes msgspec's types to FastAPI, which by itself knows only Pydantic's."""

from typing import Any

import msgspec
from fastapi import FastAPI

from eventspot.serving.http.messages import Problem

_REFUSALS = {
    400: "The body is not JSON.",
    413: "The body is too large, or has too many texts.",
    422: "A field is wrong, or a text is in a script that the model does not read.",
    503: "The queue is full. Try again after Retry-After seconds.",
}


class Schemas:
    def __init__(self) -> None:
        self._components: dict[str, Any] = {}

    def route(self, gives: type, takes: type | None = None) -> dict[str, Any]:
        """Keyword arguments for a route's decorator."""
        responses = {200: {"description": "Success.", **self._content(gives)}}
        if takes is None:
            return {"responses": responses}
        for status, reason in _REFUSALS.items():
            responses[status] = {"description": reason, **self._content(Problem)}
        body = {"required": True, **self._content(takes)}
        return {"responses": responses, "openapi_extra": {"requestBody": body}}

    def document(self, app: FastAPI) -> dict[str, Any]:
        return app.openapi() | {"components": {"schemas": self._components}}

    def _content(self, shape: type) -> dict[str, Any]:
        [schema], components = msgspec.json.schema_components(
            [shape], ref_template="#/components/schemas/{name}"
        )
        self._components |= components
        return {"content": {"application/json": {"schema": schema}}}
