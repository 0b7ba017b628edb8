"""Boards in binary files: images through Pillow, and NumPy's .npy. Others are refused by name.

An image has two colours, of which the darker is alive, and a pixel or a square for each cell.
"""

from __future__ import annotations

import math
import re
import warnings
from io import BytesIO
from typing import TYPE_CHECKING, Any

from sparselife import limits
from sparselife.cells import Cells, ListedCells
from sparselife.errors import FormatError, LimitError, SparseLifeError, quoted
from sparselife.formats.boards import CSV, Board, BoardFile
from sparselife.formats.homemade import table
from sparselife.formats.metadata import OPEN_EDGES, Metadata

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

PLAIN_IMAGE = re.compile(r"\s*+P[123]\s++(?:#.*+\s++)*+[1-9][0-9]*+\s++[1-9][0-9]*+\s")
EXTENSIONS = (".npy", ".png", ".pbm", ".gif")

_NPY = b"\x93NUMPY"
_IMAGE = re.compile(
    rb"\x89PNG|GIF8[79]a|P[456]\s++(?:#.*+\s++)*+[0-9]++\s++[0-9]++\s(?![01][ ,01]{2})"
)
_UNPACK, _AS_PNG, _AS_CSV = "unpack it first", "save it as PNG", "save the board as CSV"
_OTHERS = {
    rb"PK\x03\x04.{26}(?:\[Content_Types|_rels/|docProps/|xl/|mimetype)": (
        f"a spreadsheet or a document: {_AS_CSV}"
    ),
    rb"PK\x03\x04.{26}\w++\.npy": "a zip archive of arrays (.npz): write one with numpy.save",
    rb"PK\x03\x04|PK\x05\x06": f"a zip archive: {_UNPACK}",
    rb"\xfd7zXZ": f"an xz archive: {_UNPACK}",
    rb"7z\xbc\xaf": f"a 7z archive: {_UNPACK}",
    rb"\x28\xb5\x2f\xfd": f"a zstd archive: {_UNPACK}",
    rb"BZh[1-9]1AY": f"a bzip2 archive: {_UNPACK}",
    rb"Rar!\x1a": f"a RAR archive: {_UNPACK}",
    rb".{257}ustar(?:\0|  \0)": f"a tar archive: {_UNPACK}",
    rb"\x1f\x8b": f"gzip data inside gzip data: {_UNPACK}",
    rb"\xd0\xcf\x11\xe0": f"an old Office file: {_AS_CSV}",
    rb"%PDF-": "a PDF document: copy the pattern out of it",
    rb"\xff\xd8\xff": f"a JPEG image, whose colours are inexact: {_AS_PNG} in two colours",
    rb"BM.{4}\0{4}": f"a BMP image: {_AS_PNG}",
    rb"II\*\0|MM\0\*": f"a TIFF image: {_AS_PNG}",
    rb"RIFF.{4}WEBP": f"a WebP image: {_AS_PNG}",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code: write the array with numpy.save",
    rb"MATLAB 5|\x89HDF|PAR1\x15|SQLite format 3\0": f"a MATLAB, HDF5 or database file: {_AS_CSV}",
}


def read(data: bytes, metadata: Metadata) -> Board | Cells | None:
    """Return what a binary file holds, or None if the bytes are to be read as text."""
    if data.startswith(_NPY):
        return _read_npy(data, metadata)
    if _IMAGE.match(data):
        return read_image(data, metadata)
    for signature, description in _OTHERS.items():
        if re.match(signature, data, re.DOTALL):
            raise FormatError(f"this is {description}")
    return None


def write(source: BoardFile, extension: str) -> bytes:
    """Return a file with one of `EXTENSIONS`. An image states how to go on in a comment."""
    import numpy as np
    from PIL import Image, PngImagePlugin

    _, _, width, height = source.board.box
    digits = np.frombuffer("".join(source.board.rows).encode(), np.uint8).reshape(height, width)
    file = BytesIO()
    if extension == ".npy":
        np.save(file, digits - ord("0"))
        return file.getvalue()
    if not 0 < digits.size <= limits.MAX_IMAGE_PIXELS or max(digits.shape) > limits.MAX_IMAGE_SIDE:
        raise LimitError(f"no image can hold a board of {width:,} × {height:,} cells")
    facts = [f"Rule: {source.facts.rule}", f"Generation: {source.generation}"]
    facts += [OPEN_EDGES] * (OPEN_EDGES in source.comments)
    image, comment = Image.fromarray(digits == ord("0")), "\n".join(facts)
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Comment", comment)
    image.save(file, Image.registered_extensions()[extension], pnginfo=chunks, comment=comment)
    if extension == ".pbm":  # Pillow writes no comment here.
        lines = "".join(f"# {fact}\n" for fact in facts)
        return file.getvalue().replace(b"\n", f"\n{lines}".encode(), 1)
    return file.getvalue()


def _board(is_alive: NDArray[Any]) -> Board:
    return Board([row.tobytes().decode() for row in is_alive.astype("uint8") + ord("0")], CSV)


def _read_npy(data: bytes, metadata: Metadata) -> Board | Cells:
    import numpy as np
    from numpy.lib import format as npy

    file = BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_old = npy.read_magic(file) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
            shape, _, dtype = read_header(file)
            if dtype.kind not in "biuf" or len(shape) != 2:
                raise FormatError(
                    f"a board is a 2D array of numbers, not of shape {shape} and type {dtype}"
                )
            limits.check_board_size(*shape)
            file.seek(0)
            array = np.load(file, allow_pickle=False)
    except SparseLifeError:
        raise
    except Exception as error:  # A damaged header can raise whatever Python's parser does.
        raise FormatError("the .npy file is damaged or cut short") from error
    if file.read(len(_NPY)) == _NPY:
        raise FormatError("this file holds several arrays: give each a file of its own")

    alive = metadata.alive
    live_value = int(alive) if alive and re.fullmatch("-?[0-9]{1,18}", alive) else 1
    faults = np.argwhere((array != 0) & (array != live_value))
    if not len(faults):
        return _board(array == live_value)
    y, x = faults[0]
    value = quoted(array[y, x].item())
    cause = f"row {y}, column {x} (from 0): a cell is 0 or {live_value}, not {value}"
    if shape[1] != 2 or dtype.kind not in "iu":
        raise FormatError(f"{cause}; --alive names another live value")
    metadata.doubt_of_size = f"{cause}, so this is a list of cells, which has no size"
    return ListedCells(map(tuple, array.tolist()))


def read_image(data: bytes, metadata: Metadata) -> Board:
    """Read an image. The live mark may be "black" or "white"."""
    alive = metadata.alive
    if alive not in (None, "black", "white"):
        raise FormatError(f"the live mark of an image is black or white, not {quoted(alive)}")
    with _decoded_image(data) as image:
        is_dark = _darker_pixels(image)
        lines = _lines_of_text(image, data)
    facts = list(filter(metadata.take_fact, lines))
    if len(facts) < len(lines):
        metadata.unread.append("the text in the image")
    is_alive = is_dark ^ (alive == "white")
    if facts:  # We wrote it, with a dark pixel for each live cell.
        return _board(is_alive)
    if alive is None and _may_be_light_on_dark(_unzoomed(is_dark)):
        raise FormatError(
            "the image is mostly dark, so its live cells could be the light or the dark ones: "
            "give --alive white or --alive black (alive= in Python)"
        )
    return _board(_true_to_scale(is_alive))


def _lines_of_text(image: Image, data: bytes) -> list[str]:
    """Return the lines of a PNG's text chunks, a GIF's comment or a PBM's comments."""
    header = re.match(rb"P[1-6]((?:\s++#.*+)*+)", data)
    lines = header[1].decode(errors="replace").replace("#", "").splitlines() if header else []
    for key, value in image.info.items():
        if key == "comment" and isinstance(value, bytes):
            lines += value.decode(errors="replace").splitlines()
        elif isinstance(value, str):
            lines += value.splitlines() if key == "Comment" else [f"{key}: {value}"]
    return [line.strip() for line in lines if line.strip()]


def _bands(pixels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Find the bands of equal rows and of equal columns: their widths, and which are not empty."""
    import numpy as np

    widths, are_filled = [], []
    for lines in (pixels, pixels.T):
        starts = np.flatnonzero(np.r_[True, np.diff(lines, axis=0).any(axis=1)])
        widths.append(np.diff(starts, append=len(lines)))
        are_filled.append(lines[starts].any(axis=1))
    return np.concatenate(widths), np.concatenate(are_filled)


def _unzoomed(pixels: NDArray[Any]) -> NDArray[Any]:
    """Return a pixel for each square of the largest size of which the image is made."""
    widths, _ = _bands(pixels)
    zoom = math.gcd(*widths.tolist())
    return pixels[::zoom, ::zoom]


def _may_be_light_on_dark(is_dark: NDArray[Any]) -> bool:
    dark = int(is_dark.sum())
    light = is_dark.size - dark
    has_dark_border = bool(is_dark[[0, -1]].all() and is_dark[:, [0, -1]].all())
    # Half the cells of a soup are alive, so a small excess must be three times what chance gives.
    is_mostly_dark = dark >= 2 * light or dark - light > 3 * is_dark.size**0.5
    return light > 0 and (has_dark_border or is_mostly_dark)


def _has_thin_part(is_alive: NDArray[Any]) -> bool:
    widths, are_filled = _bands(is_alive)
    return 1 in widths[are_filled]


def _true_to_scale(is_alive: NDArray[Any]) -> NDArray[Any]:
    """Return a pixel for each cell. Life patterns have thin parts, so one with none is enlarged."""
    if not is_alive.any() or _has_thin_part(is_alive):
        return is_alive
    # More than two blocks could be cells of 2×2 pixels with gaps between them.
    if is_alive.sum() <= 8 and table.is_only_blocks(_board(is_alive).rows):
        return is_alive
    # A square that stands alone could be one cell, a block or more, so it gives no scale.
    cells = _unzoomed(is_alive)
    has_neighbours = (cells[1:] & cells[:-1]).any() or (cells[:, 1:] & cells[:, :-1]).any()
    if _has_thin_part(cells) and cells.sum() > 2 and has_neighbours:
        return cells
    raise FormatError(
        "the image looks enlarged, but the size of a cell is not plain: "
        "crop and resize it to one pixel for each cell, or save the board as CSV"
    )


def _decoded_image(data: bytes) -> Image:
    from PIL import Image

    too_large = LimitError(f"an image has at most {limits.MAX_IMAGE_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data), formats=["PNG", "GIF", "PPM"])
            if image.width * image.height > limits.MAX_IMAGE_PIXELS:
                raise too_large
            is_animated = getattr(image, "is_animated", False)
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except LimitError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of many types.
        raise FormatError("the image is damaged or cut short") from error
    if is_animated:
        raise FormatError("the image has several frames: save the one that you want as PNG")
    return image


def _darker_pixels(image: Image) -> NDArray[Any]:
    """Mark the pixels of the darker colour. Whatever is transparent counts as the lighter."""
    import numpy as np

    shades: NDArray[Any]
    if image.mode.startswith("I"):  # Converting 16 bits of grey would clip them.
        shades, middle = np.asarray(image), 1 << 15
    else:
        colours = image.convert("RGBA")
        grey, opacity = np.asarray(colours.convert("L")), np.asarray(colours.getchannel("A"))
        shades, middle = np.where(opacity, grey, np.uint16(256)), 128
        count = len({rgba if rgba[3] else 0 for _, rgba in colours.getcolors(256) or []})  # type: ignore[index]
        if count not in (1, 2) or (count == 2 and shades.min() == shades.max()):
            raise _too_many_colours()
    darkest, lightest = shades.min(), shades.max()
    if ((shades != darkest) & (shades != lightest)).any():
        raise _too_many_colours()
    return np.asarray(shades < (lightest if darkest < lightest else middle))


def _too_many_colours() -> FormatError:
    return FormatError("an image must have two colours, a dark and a light, with no grid lines")
