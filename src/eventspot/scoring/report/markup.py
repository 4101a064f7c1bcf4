"""Turns text and tables into HTML. Every user's string passes through `text`."""

from eventspot.highlighting import escaped as text
from eventspot.scoring.tables import Table


def section(title: str, body: str, caption: str = "") -> str:
    explained = f'<p class="caption">{text(caption)}</p>' if caption else ""
    return f"<section><h2>{text(title)}</h2>{explained}{body}</section>\n"


def table_section(table: Table) -> str:
    """Nothing, for a table without rows."""
    return section(table.title, grid(table), table.caption) if table.rows else ""


def grid(table: Table) -> str:
    head = _row("th", table.columns, table)
    body = "".join(_row("td", row, table) for row in table.rows)
    return (
        '<div class="scroll" tabindex="0">'
        f"<table><thead>{head}</thead><tbody>{body}</tbody></table></div>"
    )


def _row(tag: str, cells: list[str], table: Table) -> str:
    parts = []
    for index, cell in enumerate(cells):
        kind = "name" if index < table.text_columns else "figure"
        if table.columns[index] == "F1":
            kind += " key"
        parts.append(f'<{tag} class="{kind}">{text(cell)}</{tag}>')
    return f"<tr>{''.join(parts)}</tr>\n"
