import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

import sparselife as sl
from sparselife import limits
from sparselife.pictures import framing
from tests.pictures.reading import INK, WHITE, at_origin, from_pixels
from tests.strategies import clusters, soup

GRID_LINE, OUTSIDE, EDGE = (227, 231, 237), (213, 218, 226), (194, 65, 12)


def colours(image):
    return {colour for _, colour in image.getcolors()}


def marked(image):
    pixels = image.load()
    return {
        (x, y) for x in range(image.width) for y in range(image.height) if pixels[x, y] != WHITE
    }


@given(
    cells=clusters(),
    window=st.tuples(*[st.integers(-80, 60)] * 2, *[st.integers(1, 70)] * 2),
    side=st.sampled_from([1, 2, 7]),
)
def test_a_window_shows_exactly_its_cells(cells, window, side):
    x, y, width, height = window
    image = sl.Pattern(cells).to_image(window=window, cell_size=side)
    assert (image.mode, image.size) == ("RGB", (width * side, height * side))
    inside = {(i - x, j - y) for i, j in cells if 0 <= i - x < width and 0 <= j - y < height}
    assert from_pixels(image, side) == inside


def test_a_size_of_another_shape_shows_what_lies_around_the_window():
    block = sl.named("block")
    image = block.to_image(window=(-1, 0, 4, 1), size=(40, 30))
    assert from_pixels(image, 10) == block.shift(1, 1).cells


@pytest.mark.parametrize("window", [None, (0, 0, 5, 6)])
def test_a_size_and_a_cell_size_that_would_leave_cells_out_are_refused(window):
    gun = sl.named("gosper-glider-gun")
    with pytest.raises(ValueError, match=r"a cell has 20 pixels, so \d+ × \d cells don't fit"):
        gun.to_image(size=100, cell_size=20, window=window)
    assert from_pixels(gun.to_image(size=(720, 180), cell_size=20), 20) == gun.cells


def test_a_board_is_drawn_whole_unless_it_would_dwarf_its_cells():
    board = [[0] * 9 for _ in range(6)]
    board[1][7] = 1
    pattern = sl.from_board(board)
    for image in pattern.to_image(), next(iter(pattern.animate(2))):
        assert (image.size, from_pixels(image, 20)) == ((260, 200), {(9, 3)})
    assert sl.loads("x = 900, y = 900\no!").to_image().size == (100, 100)


def test_by_default_a_small_pattern_has_large_cells_and_a_margin():
    glider = sl.named("glider")
    image = glider.shift(-(10**100), 3).to_image()
    assert image.size == (140, 140)
    assert from_pixels(image, 20) == glider.shift(2, 2).cells


@given(
    extent=st.tuples(*[st.integers(0, 300) | st.integers(0, 2**200)] * 2),
    size=st.none() | st.tuples(st.integers(1, 90), st.integers(1, 90)),
)
def test_a_pattern_of_any_extent_fits_an_image_of_any_size(extent, size):
    def box(*cells):
        image = sl.Pattern(cells).to_image(size=size, grid_lines=False)
        assert image.size == size or (size is None and max(image.size) <= 1024)
        return image.point(lambda value: 255 - value).getbbox(), image.size

    (left, top, right, bottom), (width, height) = box((0, 0), extent)
    # Had either corner been cut off, the other would stand alone, away from the middle.
    assert abs(left - (width - right)) <= max(4, min(right - left, bottom - top))
    assert abs(top - (height - bottom)) <= max(4, min(right - left, bottom - top))


def test_grid_lines_come_only_with_large_cells():
    block = sl.named("block")
    assert colours(block.to_image(cell_size=6)) == {WHITE, INK, GRID_LINE}
    assert colours(block.to_image(cell_size=5)) == {WHITE, INK}
    assert colours(block.to_image(grid_lines=False)) == {WHITE, INK}


def test_the_dark_theme_has_light_cells():
    image = sl.named("glider").to_image(theme="dark")
    assert image.getpixel((1, 1)) == (13, 17, 23)
    assert at_origin(from_pixels(image, 20, (240, 246, 252))) == sl.named("glider").cells


def test_zoomed_out_a_fuller_dot_is_darker_and_a_lone_cell_still_shows():
    fills = [0.02, 0.2, 1]
    squares = [soup(16, corner=(32 * i, 16), density=fill) for i, fill in enumerate(fills, 1)]
    pattern = sl.Pattern({(3, 20), (9999, 0)}.union(*squares))
    image = pattern.to_image(window=(0, 0, 512, 512), size=64)
    dots = [(4 * i, 2) for i in range(4)]
    near = {(x + i, y + j) for x, y in dots for i in range(-2, 4) for j in range(-2, 4)}
    assert set(dots) <= marked(image) <= near
    brightness = [sum(image.getpixel(dot)) for dot in dots]
    assert sorted(set(brightness), reverse=True) == brightness
    assert brightness[0] < 0.7 * sum(WHITE)


@given(cell=st.tuples(*[st.integers(0, 999)] * 2), unit=st.sampled_from([1, 3, 10**9, 2**400]))
def test_zoomed_out_a_lone_cell_is_a_clear_spot_in_its_place(cell, unit):
    x, y = cell
    window = 0, 0, 1000 * unit, 1000 * unit
    image = sl.Pattern([(x * unit, y * unit)]).to_image(window=window, size=74)
    misses = [max(abs(i + 0.5 - x * 0.074), abs(j + 0.5 - y * 0.074)) for i, j in marked(image)]
    assert min(misses) < 3  # a square is up to 3 pixels wide, and may be moved by as much
    assert max(misses) < 6
    assert image.convert("L").getextrema()[0] < 205


@pytest.mark.parametrize("width", [1009, 1100, 2049, 10**6, 10**40])
def test_zoomed_out_a_pattern_takes_the_whole_width(width):
    image = sl.Pattern([(0, 0), (width - 1, width // 3)]).to_image()
    columns = {x for x, _ in marked(image)}
    assert image.width == 1024
    assert max(columns) - min(columns) >= 1024 - 2 * 8 - 3  # the margins, and one dot


@pytest.mark.parametrize("size", [150, 160, 200, 260])
def test_zoomed_out_an_even_lattice_shows_no_broad_stripes(size):
    lattice = sl.Pattern((x, y) for x in range(0, 700, 7) for y in range(0, 700, 7))
    image = lattice.to_image(window=(30, 30, 640, 640), size=size).convert("L")
    from_afar = image.filter(ImageFilter.GaussianBlur(3)).crop((12, 12, size - 12, size - 12))
    darkest, brightest = from_afar.getextrema()
    assert brightest - darkest <= 4


def test_a_very_large_image_is_drawn_without_smoothing(monkeypatch):
    monkeypatch.setattr(framing, "_MOST_SMOOTHED_PIXELS", 100)
    image = sl.Pattern([(3, 20), (500, 499)]).to_image(window=(0, 0, 512, 512), size=64)
    assert {(x // 2, y // 2) for x, y in marked(image)} == {(0, 1), (31, 31)}


def test_the_stream_of_the_gun_is_unbroken_at_10_to_the_30():
    dots = marked(sl.named("gosper-glider-gun").advance(10**30).to_image(size=256))
    columns = {x for x, _ in dots}
    assert len(columns) == max(columns) - min(columns) + 1 >= 120
    assert all(abs(x - y) <= 4 for x, y in dots)


def test_a_bounded_grid_shows_its_edge_around_all_of_its_cells():
    corners = {(-3, -2), (2, 1)}
    image = sl.Pattern(corners, rule="B3/S23:T6,4").to_image(cell_size=4)
    assert image.size == (40, 32)
    assert from_pixels(image, 4) == {(2, 2), (7, 5)}
    top_row = [image.getpixel((x, 8)) for x in range(40)]
    assert top_row == [OUTSIDE] * 7 + [EDGE] + [INK] * 4 + [WHITE] * 20 + [EDGE] + [OUTSIDE] * 7


@given(
    sides=st.tuples(*[st.integers(300, 3000) | st.integers(3000, 10**6)] * 2),
    size=st.tuples(*[st.integers(40, 150)] * 2),
    far_corner=st.tuples(st.booleans(), st.booleans()),
)
def test_zoomed_out_the_edge_of_a_grid_hides_no_cell(sides, size, far_corner):
    corner = [-(side // 2) for side in sides]
    cell = [at + far * (side - 1) for at, far, side in zip(corner, far_corner, sides, strict=True)]
    pattern = sl.Pattern([cell], rule="B3/S23:T{},{}".format(*sides))
    image = pattern.to_image(window=(*corner, *sides), size=size)
    assert any(blue - red > 30 for red, _, blue in colours(image))


def test_a_window_beside_the_grid_is_all_outside():
    pattern = sl.Pattern([(0, 0)], rule="B3/S23:T6,4")
    assert colours(pattern.to_image(window=(10**30, 0, 5, 5))) == {OUTSIDE}


@pytest.mark.parametrize("far", [(400, 400), (10**50, 0)])
def test_a_cell_size_beyond_the_limit_is_scaled_down_with_a_warning(monkeypatch, far):
    monkeypatch.setattr(limits, "MAX_IMAGE_PIXELS", 1 << 20)
    with pytest.warns(sl.SparseLifeWarning, match="scaled the picture down"):
        image = sl.Pattern([(0, 0), far]).to_image(cell_size=10**9)
    assert 1 << 18 < image.width * image.height <= 1 << 20
    assert image.width <= 65_535


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"theme": "pink"}, ValueError, "light or dark"),
        ({"cell_size": 0}, ValueError, "1 or more"),
        ({"cell_size": 2.5}, TypeError, "integer"),
        ({"size": (10, 10), "cell_size": 11}, ValueError, "larger than the image"),
        ({"size": (1, 2, 3)}, TypeError, "width, height"),
        ({"size": 9000}, sl.LimitError, "67,108,864 pixels"),
        ({"size": (70_000, 1)}, sl.LimitError, "65,535 a side"),
        ({"window": (0, 0, 0, 5)}, ValueError, "at least 1 cell"),
        ({"window": (0, 0)}, TypeError, "four integers"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        sl.named("glider").to_image(**options)


def test_a_notebook_gets_a_png():
    image = Image.open(io.BytesIO(sl.named("glider")._repr_png_()))
    assert (image.format, image.size) == ("PNG", (320, 140 + 42))
    assert at_origin(from_pixels(image.crop((90, 0, 230, 140)), 20)) == sl.named("glider").cells
