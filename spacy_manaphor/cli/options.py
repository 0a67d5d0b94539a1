"""Options that several commands share."""

from typing import Annotated

import typer


def _check_encoding(name: str | None) -> str | None:
    try:
        if name is not None:
            b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise typer.BadParameter(
            f"Unknown encoding {name!r}. Give one that Python knows, such as utf-8, "
            "cp1251, mac-roman or shift-jis."
        ) from None
    return name


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The input's encoding. Without it, each input is read whole to tell "
        "UTF-8, Windows-1252 and UTF-16 with a byte-order mark apart.",
        callback=_check_encoding,
    ),
]
