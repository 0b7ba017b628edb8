"""Boards in binary files: images through Pillow, and NumPy's .npy. Others are refused by name.

An image has two colours and a pixel for each cell, and the darker colour is alive.
"""

from __future__ import annotations

import re
import warnings
from io import BytesIO
from typing import TYPE_CHECKING, Any

from sparselife import limits
from sparselife.errors import FormatError, LimitError, SparseLifeError, quoted, warn
from sparselife.formats.boards import CSV, Board, check_area
from sparselife.formats.homemade.cell_list import CellList

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

PLAIN_PBM = re.compile(r"\s*+P1\s++(?:#.*+\s++)*+[1-9][0-9]*+\s++[1-9][0-9]*+\s")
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
_LEAST_ZOOM = 3
_LEAST_AREA_TO_DOUBT = 25


def parse(data: bytes, alive: str | None) -> Board | CellList | None:
    """Return what a binary file holds, or None if the bytes are to be read as text."""
    if data.startswith(_NPY):
        return _parse_npy(data, alive)
    if _IMAGE.match(data):
        return parse_image(data, alive)
    for signature, description in _OTHERS.items():
        if re.match(signature, data, re.DOTALL):
            raise FormatError(f"this is {description}")
    return None


def write(board: Board, extension: str) -> bytes:
    """Return a file with one of `EXTENSIONS`, for a board with rows of equal length."""
    import numpy as np
    from PIL import Image

    _, _, width, height = board.box
    digits = np.frombuffer("".join(board.rows).encode(), np.uint8).reshape(height, width)
    file = BytesIO()
    if extension == ".npy":
        np.save(file, digits - ord("0"))
    elif (
        not 0 < digits.size <= limits.MAX_IMAGE_PIXELS or max(digits.shape) > limits.MAX_IMAGE_SIDE
    ):
        raise LimitError(f"no image can hold a board of {width:,} × {height:,} cells")
    else:
        Image.fromarray(digits == ord("0")).save(file, Image.registered_extensions()[extension])
    return file.getvalue()


def _board(is_alive: NDArray[Any]) -> Board:
    return Board([row.tobytes().decode() for row in is_alive.astype("uint8") + ord("0")], CSV)


def _parse_npy(data: bytes, alive: str | None) -> Board | CellList:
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
            check_area(max(shape[0], 1) * max(shape[1], 1))
            array = np.load(BytesIO(data), allow_pickle=False)
    except SparseLifeError:
        raise
    except Exception as error:  # A damaged header can raise whatever Python's parser does.
        raise FormatError("the .npy file is damaged or cut short") from error

    live_value = int(alive) if alive and re.fullmatch("-?[0-9]{1,18}", alive) else 1
    faults = np.argwhere((array != 0) & (array != live_value))
    if not len(faults):
        return _board(array == live_value)
    if shape[1] == 2 and dtype.kind in "iu":  # as from numpy.argwhere
        return CellList([(x, y) for x, y in array.tolist()], is_guess=True)
    y, x = faults[0]
    cause = f"a cell is 0 or {live_value}, not {quoted(array[y, x].item())}"
    raise FormatError(f"row {y}, column {x} (from 0): {cause}; --alive names another live value")


def parse_image(data: bytes, alive: str | None) -> Board:
    """Read an image. `alive` may be "white", for light cells on a dark ground."""
    import numpy as np

    if alive not in (None, "black", "white"):
        raise FormatError(f"the live mark of an image is black or white, not {quoted(alive)}")
    with _decoded_image(data) as image:
        is_alive = _darker_pixels(image) ^ (alive == "white")
    if alive is None and is_alive.size > _LEAST_AREA_TO_DOUBT and is_alive.mean() > 3 / 4:
        warn("most of the image is dark, and so alive; for light cells, give --alive white")
    edges = [np.flatnonzero(np.diff(side).any(axis=0)) + 1 for side in (is_alive, is_alive.T)]
    zoom = np.gcd.reduce([*is_alive.shape, *edges[0], *edges[1]])
    if zoom >= _LEAST_ZOOM and is_alive.any():
        warn(f"each pixel was read as a cell, but the image looks enlarged {zoom} times")
    return _board(is_alive)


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
        warn("the image has several frames; only the first was read")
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
    return FormatError("an image must have two colours, a dark and a light, and a pixel a cell")
