import pytest

import sparselife as sl
from tests.pictures.reading import HOSTILE, SHOWN, Page, at_origin, from_pixels, gif_frames

GLIDER = sl.named("glider")


def lettering(image):
    return image.crop((0, image.height - 42, image.width, image.height)).tobytes()


def test_a_caption_stands_under_the_same_picture():
    image = GLIDER.to_image(caption=True)
    assert image.size == (320, 140 + 42)
    assert image.crop((90, 0, 230, 140)) == GLIDER.to_image()
    assert lettering(image) != lettering(GLIDER.advance(4).to_image(caption=True))


@pytest.mark.parametrize("name", [None, "", "é一", HOSTILE, "x" * 10**5], ids=lambda n: str(n)[:9])
def test_a_size_includes_the_caption(name):
    image = GLIDER.replace(name=name).to_image(size=(200, 150), caption=True)
    assert image.size == (200, 150)
    assert min(lettering(image)) < 100


def test_a_caption_grows_with_the_picture():
    def letters(cell_size):
        bare, image = (GLIDER.to_image(cell_size=cell_size, caption=on) for on in (False, True))
        below = image.crop((0, bare.height, *image.size))
        left, top, right, bottom = below.point(lambda value: 255 - value).getbbox()
        return (right - left) / image.width, (bottom - top) / image.width

    assert letters(300) == pytest.approx(letters(75), rel=0.1)
    assert GLIDER.to_image(size=2000, caption=True).size == (2000, 2000)


def test_a_narrow_caption_is_not_cut_off():
    image = GLIDER.replace(generation=123_456_789).to_image(size=(90, 80), caption=True)
    left, _, right, _ = image.crop((0, 38, 90, 80)).point(lambda value: 255 - value).getbbox()
    assert 0 < left < 20 < 70 < right < 90


def test_a_caption_is_no_place_for_a_title():
    with pytest.raises(TypeError, match="give the pattern a name"):
        GLIDER.to_image(caption="My glider")


def test_each_frame_has_the_caption_of_its_generation(tmp_path):
    GLIDER.animate(3, step=5, caption=True).save(tmp_path / "a.gif")
    stills = [GLIDER.advance(generation).to_image(caption=True) for generation in (0, 5, 10)]
    assert [*map(lettering, gif_frames(tmp_path / "a.gif"))] == [*map(lettering, stills)]


@pytest.mark.parametrize("follow", [False, True])
def test_an_animation_fits_the_bulk(tmp_path, follow):
    start = sl.named("r-pentomino").advance(1103)
    start.animate(2, fit="bulk", follow=follow, cell_size=2).save(tmp_path / "a.gif")
    frames = [at_origin(from_pixels(frame, 2)) for frame in gif_frames(tmp_path / "a.gif")]
    assert frames == [at_origin(start.advance(i).crop((-70, -70, 140, 140))) for i in range(2)]


def test_a_notebook_shows_the_bulk_and_says_what_it_is():
    page = Page(sl.named("acorn").advance(5206).replace(name=HOSTILE)._repr_html_())
    assert page.texts == [f"{SHOWN} · B3/S23", "generation 5,206 · population 633 · 65 outside"]
    assert len(from_pixels(page.images[0], 2)) == 633 - 65
    assert Page(sl.Pattern()._repr_html_()).texts == ["B3/S23", "generation 0 · population 0"]
