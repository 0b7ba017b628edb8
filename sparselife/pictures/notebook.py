"""HTML for notebooks: a pattern with its caption, and tables. Every text is escaped here."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from sparselife.cells import Cells
from sparselife.pattern_data import PatternData
from sparselife.pictures import images
from sparselife.pictures.framing import INLINE_SIDE, Style
from sparselife.support.text import brief, printable

_THUMBNAIL = Style(size=(56, 56))
_LONGEST_UNBROKEN = 24  # characters


def figure(data: PatternData) -> str:
    """Return a picture of the pattern's bulk, with its caption as text."""
    sizing = images.sizing_of_still(data, Style(fit="bulk"), INLINE_SIDE)
    picture = image(images.picture(data, sizing).png(), "png", "A Life pattern")
    what, state = map(_text, images.caption_lines(data, sizing.window))
    caption = f"<figcaption><b>{what}</b><br>{state}</figcaption>"
    return f'<figure style="margin: 0 0 0.5em">{picture}{caption}</figure>'


def captioned_png(data: PatternData) -> bytes:
    """Return what `figure` shows as one image, for consoles and exports that take no HTML."""
    return images.still(data, Style(fit="bulk", caption=True), INLINE_SIDE).png()


def facts(title: str, rows: Mapping[str, object]) -> str:
    """Return a table with a label and a value in each row. A value of None drops its row."""
    known = [(label, value) for label, value in rows.items() if value is not None]
    return _table(title, "".join(_row(_heading(label), _entry(value)) for label, value in known))


def table(title: str, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table with a heading over each column.

    Here and in `facts`, Cells become a thumbnail, an integer gets commas, a float three
    significant digits, None an empty entry, and anything else its `str`.
    """
    head = _row(*map(_heading, headings))
    return _table(title, "".join(_row(*map(_entry, row)) for row in rows), f"<thead>{head}</thead>")


def image(data: bytes, format: str, description: str, style: str = "") -> str:
    """Return an <img> that holds the bytes of a "png" or "gif" file."""
    source, description = images.data_url(data, format), escape(printable(description))
    return f'<img src="{source}" alt="{description}" style="{style}">'


def _table(title: str, body: str, head: str = "") -> str:
    style = "caption-side: top; text-align: left; font-weight: bold; white-space: nowrap"
    caption = f'<caption style="{style}">{_text(title)}</caption>'
    # Jupyter centres a table unless it is given a margin.
    return f'<table style="margin: 0 0 1em">{caption}{head}<tbody>{body}</tbody></table>'


def _row(*entries: str) -> str:
    return f"<tr>{''.join(entries)}</tr>"


def _heading(text: str) -> str:
    return f'<th style="text-align: left; white-space: nowrap">{_text(text)}</th>'


def _entry(value: object) -> str:
    wrapping = "white-space: nowrap"
    match value:
        case None:
            content = ""
        case Cells():
            thumbnail = images.still(PatternData(value.painted(1)), _THUMBNAIL)
            content = image(thumbnail.png(), "png", "thumbnail", "max-width: none")
        case int():
            content = brief(value)
        case float():
            content = f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
        case _:
            content = _text(str(value))
            if len(str(value)) > _LONGEST_UNBROKEN:  # An apgcode may be one word of any length.
                wrapping = "word-break: break-word; min-width: 12em; max-width: 40em"
    return f'<td style="text-align: left; {wrapping}">{content}</td>'


def _text(text: str) -> str:
    # Jupyter's MathJax would typeset what stands between two $, as in RLE, unless told not to.
    return f'<span class="tex2jax_ignore mathjax_ignore">{escape(printable(text))}</span>'
