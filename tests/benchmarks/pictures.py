"""How fast pictures and the viewer are, and what a GIF costs in memory."""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sparselife as sl
from sparselife.pattern import simulate
from sparselife.viewer.app import Viewer
from sparselife.viewer.playback import Playback
from tests.strategies import soup

_GIF_SCRIPT = """
import pathlib, re, sys, sparselife as sl
sl.named("glider").animate(int(sys.argv[1]), size=1000, engine="counter").save(sys.argv[2])
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def far_picture_seconds():
    """To advance the gun to 10^30, and then to draw it at 1024²."""
    gun = sl.named("gosper-glider-gun")
    gun.advance(10**6).to_image()  # start-up: imports and kernels
    began = time.perf_counter()
    far = gun.advance(10**30)
    advanced = time.perf_counter()
    image = far.to_image(size=1024)
    drawn = time.perf_counter()
    assert far.population // 10**25 == 10**5 // 6  # five cells every 30 generations
    assert image.size == (1024, 1024)
    assert len(image.getcolors()) > 1
    return advanced - began, drawn - advanced


def smooth_picture_seconds():
    """Time a picture of the spacefiller at 20 cells a pixel, where cells are blended."""
    filled = sl.named("spacefiller").advance(20_000)
    sl.Pattern([(0, 0), (2000, 0)]).to_image()  # start-up: imports
    began = time.perf_counter()
    image = filled.to_image()
    seconds = time.perf_counter() - began
    assert image.size == (1024, 1024)
    assert image.getpixel((512, 512)) != image.getpixel((20, 20))
    return seconds


async def viewer_frame_rate(seconds=4):
    """The generations a second that are painted, for a 512² soup at 200×50 characters."""
    playback = Playback(sl.Pattern(soup(512)), simulate)
    viewer, painted = Viewer(playback, str), set()
    render_line = viewer.canvas.render_line

    def counting(y):
        painted.add(viewer.canvas.pattern.generation)
        return render_line(y)

    viewer.canvas.render_line = counting
    async with viewer.run_test(size=(200, 50)):
        playback.play()
        while playback.pattern.generation < 20:  # start-up
            assert playback.playing
            await asyncio.sleep(0.05)
        painted.clear()
        began = time.perf_counter()
        await asyncio.sleep(seconds)
        return len(painted) / (time.perf_counter() - began)


def gif_mebibytes(frames):
    """The peak memory of a process that writes so many frames of 1000² pixels. Linux only."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", _GIF_SCRIPT, str(frames), str(Path(folder, "a.gif"))]
        return int(subprocess.check_output(command)) / 1024


def main():
    advancing, drawing = far_picture_seconds()
    print(f"gun at 10^30 as 1024² pixels: {advancing:.3f} s to advance, {drawing:.3f} s to draw")
    print(f"spacefiller at 20,000 as 1024² pixels: {smooth_picture_seconds():.3f} s to draw")
    rate = asyncio.run(viewer_frame_rate())
    print(f"viewer, 512² soup at 200×50: {rate:.1f} frames a second")
    peaks = ", ".join(f"{gif_mebibytes(n):.0f} MiB for {n:,} frames" for n in (10, 100, 1000))
    print(f"GIF of 1000² pixels, peak memory: {peaks}")


if __name__ == "__main__":
    main()
