import base64
import io
import re
import weakref

import pytest
from PIL import Image

import sparselife as sl
from sparselife.pictures import images
from tests.pictures.reading import HOSTILE, at_origin, from_pixels, gif_frames


@pytest.fixture
def film(tmp_path):
    """The cells of each frame of a pattern's GIF."""

    def cells_by_frame(pattern, *frames, **options):
        pattern.animate(*frames, cell_size=2, **options).save(tmp_path / "a.gif")
        return [from_pixels(frame, 2) for frame in gif_frames(tmp_path / "a.gif")]

    return cells_by_frame


@pytest.mark.parametrize(("name", "step"), [("glider", 1), ("r-pentomino", 3), ("diehard", 9)])
def test_one_steady_viewport_holds_every_frame(film, name, step):
    start = sl.named(name)
    frames = film(start, 20, step=step)
    dx, dy = (seen - true for seen, true in zip(min(frames[0]), min(start), strict=True))
    assert frames == [start.advance(i * step).shift(dx, dy).cells for i in range(20)]


@pytest.mark.parametrize(
    ("name", "frames", "step", "expected"),
    [
        ("block", None, 1, 1),
        ("block", 5, 1, 5),
        ("pulsar", None, 1, 3),
        ("pulsar", 10, 1, 9),
        ("pentadecathlon", None, 6, 5),
        ("pentadecathlon", 15, 1, 15),
        ("pentadecathlon", 7, 1, 7),
        ("glider", None, 1, 100),
    ],
)
def test_an_oscillator_gets_whole_periods(film, name, frames, step, expected):
    assert len(film(sl.named(name), frames, step=step)) == expected


def test_a_period_longer_than_the_usual_film_is_found(film):
    assert len(film(sl.named("glider").replace(rule="B3/S23:T6,5"))) == 4 * 30


@pytest.mark.parametrize(("name", "period"), [("glider", 4), ("lwss", 4), ("copperhead", 10)])
def test_a_followed_spaceship_stays_in_place_and_loops(film, name, period):
    ship = sl.named(name)
    frames = film(ship, 3 * period + 1, follow=True)
    assert frames == frames[:period] * 3
    assert [*map(at_origin, frames)] == [at_origin(ship.advance(i)) for i in range(3 * period)]


def test_following_a_pattern_without_a_period_loses_no_cell(film):
    start = sl.named("r-pentomino")
    frames = film(start, 12, step=7, follow=True)
    assert [*map(at_origin, frames)] == [at_origin(start.advance(7 * i)) for i in range(12)]


def test_an_empty_pattern_makes_one_blank_frame(film):
    assert film(sl.Pattern()) == film(sl.Pattern(), follow=True) == [set()]


def test_the_gif_loops_for_ever_at_the_rate_asked_for(tmp_path):
    sl.named("blinker").animate(fps=4).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.info["loop"], gif.info["duration"]) == (0, 250)


def test_no_frame_is_kept_once_it_is_written(film, monkeypatch):
    def watched(sheet):
        image = draw(sheet)
        drawn.extend([weakref.ref(sheet.parts[0].image), weakref.ref(image)])
        alive.append(sum(reference() is not None for reference in drawn))
        return image

    draw, drawn, alive = images.Sheet.image, [], []
    monkeypatch.setattr(images.Sheet, "image", watched)
    assert len(film(sl.named("glider"), 40)) == len(alive) == 40
    assert max(alive) <= 5


def test_a_notebook_gets_the_gif_and_none_of_the_name():
    html = sl.named("blinker").replace(name=HOSTILE).animate()._repr_html_()
    tag = r'<img src="data:image/gif;base64,([\w+/=]+)" alt="[\w ]+" style="">'
    data = re.fullmatch(tag, html)[1]
    frames = gif_frames(io.BytesIO(base64.b64decode(data)))
    row, column = {(0, 0), (1, 0), (2, 0)}, {(0, 0), (0, 1), (0, 2)}
    assert [at_origin(from_pixels(frame, 20)) for frame in frames] == [row, column]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"frames": 0}, "1 or more"),
        ({"step": 0}, "1 or more"),
        ({"fps": 0}, "fps must be from"),
        ({"fps": float("nan")}, "fps must be from"),
        ({"follow": True, "window": (0, 0, 5, 5)}, "can't follow"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises(ValueError, match=message):
        sl.named("glider").animate(**options)


def test_a_failure_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.gif"
    path.write_text("old")
    with pytest.raises(sl.LimitError):
        sl.named("acorn").animate(engine="counter", max_memory=1).save(path)
    with pytest.raises(ValueError, match=r"end 'a\.jpg' in \.gif"):
        sl.named("acorn").animate().save(tmp_path / "a.jpg")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("size", [(41, 30), (40, 31), (40, 30)])
def test_its_frames_are_those_of_the_gif_with_even_sides(tmp_path, size):
    animation = sl.named("glider").animate(6, size=size)
    animation.save(tmp_path / "a.gif")
    frames = list(animation)
    assert {(frame.mode, frame.size) for frame in frames} == {
        ("RGB", tuple(n + n % 2 for n in size))
    }
    expected = [frame.tobytes() for frame in gif_frames(tmp_path / "a.gif")]
    assert [frame.crop((0, 0, *size)).tobytes() for frame in frames] == expected
