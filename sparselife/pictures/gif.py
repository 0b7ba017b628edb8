"""Animated GIF, written a frame at a time. Pillow's own `save` would hold every frame."""

from collections.abc import Iterable
from typing import BinaryIO

from PIL import GifImagePlugin, Image, ImageChops

_TRAILER = b";"
_KEEP_PREVIOUS = 1  # the disposal method with which a frame need hold only what has changed


def write(file: BinaryIO, images: Iterable[Image.Image], fps: float) -> None:
    """Write an endless loop of images that share their size and palette."""
    milliseconds = 10 * round(100 / fps)  # GIF counts in hundredths of a second
    previous = None
    for image in images:
        if previous is None:
            header, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0})
            file.writelines(header)
            changed = (0, 0, *image.size)
        else:
            changed = ImageChops.difference(image, previous).getbbox() or (0, 0, 1, 1)
        chunks = GifImagePlugin.getdata(
            image.crop(changed), changed[:2], duration=milliseconds, disposal=_KEEP_PREVIOUS
        )
        file.writelines(chunks)
        # Pillow keeps this list on a class of its own, which only the cycle collector frees.
        chunks.clear()
        previous = image
    file.write(_TRAILER)
