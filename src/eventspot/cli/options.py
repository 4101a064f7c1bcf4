"""Options that several commands share."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from eventspot.document import InputError

_Group = TypeVar("_Group")

Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads. [default: all cores]")]
Device = Annotated[str, typer.Option(help="cpu, or a PyTorch device such as cuda.")]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="Lowest score to keep. [default: the model's, chosen on dev]"),
]


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


def with_fields_as_options(
    command: Callable[..., None], name: str, group: type
) -> Callable[..., None]:
    """Shows Typer the fields of a dataclass in place of the command's parameter `name`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
    parameters = [*own, *inspect.signature(group).parameters.values()]
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    command.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def gathered(group: type[_Group], arguments: dict[str, Any]) -> _Group:
    """Takes those fields out of a command's arguments."""
    return group(**{name: arguments.pop(name) for name in inspect.signature(group).parameters})


def parse_settings(changes: list[str] | None) -> dict[str, str]:
    """What `--set` was given."""
    settings = {}
    for change in changes or []:
        name, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, such as epochs=10, not {change!r}.")
        settings[name.strip().replace("-", "_")] = value.strip()
    return settings
