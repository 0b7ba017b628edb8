import string
from dataclasses import asdict, replace

import pytest

import sparselife as sl
from sparselife.analysis.display import census_html
from sparselife.pictures import notebook
from tests.pictures.reading import HOSTILE, SHOWN, Page, at_origin, from_pixels


def test_facts_are_formatted_and_those_that_do_not_apply_are_left_out():
    rows = {"lifespan": 5206, "period": None, "heat": 42.666, "dx": 0, "kind": "settles"}
    page = Page(notebook.facts("acorn", rows))
    assert " ".join(page.texts) == "acorn lifespan 5,206 heat 42.7 dx 0 kind settles"


def test_every_text_stays_text():
    html = notebook.facts(HOSTILE, {HOSTILE: HOSTILE})
    page = Page(html + notebook.table(HOSTILE, [HOSTILE], [[HOSTILE]]))
    assert page.texts == [SHOWN] * 6
    assert "script" not in page.tags


def test_a_census_has_a_name_a_count_and_a_thumbnail_for_each_object():
    page = Page(census_html({"xq4_153": 1234, "xs8_rr": 2, "yl1_1_1_ab": 1}, "B3/S23", "A"))
    assert page.texts[4:] == ["1,234", "glider", "xq4_153", "2", "xs8_rr", "1", "yl1_1_1_ab"]
    assert len(page.images) == 2
    assert at_origin(from_pixels(page.images[0], 8)) == sl.loads("xq4_153").cells


def test_a_search_shows_every_kind():
    result = sl.search_soups(2, seed=1)
    census = {f"xs8_33y{gap}33": 1 for gap in string.digits + string.ascii_lowercase}
    page = Page(replace(result, census=census)._repr_html_())
    assert [text for text in page.texts if text in census] == list(census)
    assert len(page.images) == len(census)


@pytest.mark.parametrize("study", [sl.analyze, sl.statistics])
def test_a_result_names_and_pictures_its_pattern(study):
    ship = sl.named("glider").replace(name=HOSTILE)
    result = study(ship)
    page = Page(result._repr_html_())
    assert page.texts[0] == Page(ship._repr_html_()).texts[0]
    assert page.images == Page(ship._repr_html_()).images
    assert Page(type(result)(**asdict(result))._repr_html_()).images == []


def test_an_analysis_knows_the_name_of_an_unnamed_object():
    assert "blinker" in Page(sl.analyze(sl.loads("3o!"))._repr_html_()).texts
