import sparselife as sl
from sparselife.analysis.names import census_html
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
    page = Page(census_html({"xq4_153": 1234, "xs8_rr": 2, "yl1_1_1_ab": 1}, "B3/S23"))
    assert page.texts[4:] == ["glider", "1,234", "xq4_153", "2", "xs8_rr", "1", "yl1_1_1_ab"]
    assert len(page.images) == 2
    assert at_origin(from_pixels(page.images[0], 8)) == sl.loads("xq4_153").cells


def test_a_long_census_is_cut_and_says_so():
    page = Page(census_html({f"xs8_33y{gap}33": 1 for gap in "0123456789abcdefghijk"}, "B3/S23"))
    assert (page.texts[0], len(page.images)) == ("Census: the first 20 of 21 kinds", 20)
    assert census_html({}, "B3/S23") == census_html(None, "B3/S23") == ""
