"""A format is one row of the table, and a streamed one is never in memory whole."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

import sparselife as sl
from sparselife import formats, limits
from sparselife.cells import ListedCells
from sparselife.formats import registry
from sparselife.formats import text as decoding

GLIDER = sl.Pattern({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}).shift(-7, 9)
ROW = sl.Pattern({(x, 0) for x in range(500)})


def read_toy(text, metadata):
    return ListedCells(tuple(map(int, line.split("/"))) for line in text.split() if line != "TOY")


def write_toy(data):
    yield "TOY\n"
    yield from (f"{x}/{y}\n" for x, y in data.cells)


TOY = registry.Format("toy", (".toy",), "TOY", read_toy, write_toy)


@pytest.fixture
def chunks(monkeypatch):
    """Adds the toy format as a streamed one, under tiny limits, and lists the chunks it gets."""
    seen = []

    def read_chunks(chunks, metadata):
        seen.extend(chunks)
        return read_toy("".join(seen), metadata)

    monkeypatch.setattr(registry, "FORMATS", [TOY._replace(read_chunks=read_chunks)])
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(decoding, "BLOCK", 16)
    return seen


def test_one_row_is_all_that_a_format_needs(cli, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", [*registry.FORMATS, TOY])
    GLIDER.save("a.toy.gz")
    assert sl.load("a.toy.gz") == GLIDER
    assert cli("convert", "a.toy.gz", "b.toy") == (0, "", "")
    text = cli("convert", "b.toy", "-", "--format", "toy").out
    assert text == Path("b.toy").read_text() == "TOY\n-6/9\n-5/10\n-7/11\n-6/11\n-5/11\n"
    assert sl.loads(f"Look:\n```\n{text}```") == GLIDER
    assert "or .toy" in cli("convert", "glider", "a.txt").err
    assert "toy" in cli("convert", "glider", "a.rle", "--format", "txt").err
    assert "toy format holds no rule" in cli("convert", "glider", "a.toy", "--rule", "B2/S").err


def test_help_texts_name_every_format(cli):
    words = cli("convert", "--help").out.replace(",", " ").replace(". ", " ").split()
    for format in registry.writable().values():
        assert {format.name, format.extensions[0]} <= set(words)


@pytest.mark.parametrize("name", ["row.toy", "row.toy.gz"])
def test_a_streamed_format_has_no_size_limit(chunks, tmp_path, name):
    ROW.save(tmp_path / name)
    assert sl.load(tmp_path / name) == ROW
    assert max(map(len, chunks)) < 2 * decoding.BLOCK
    assert sl.loads(sl.dumps(ROW, format="toy")) == ROW


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_chunks_are_whole_lines_with_plain_ends(chunks, line_end):
    text = sl.dumps(ROW, format="toy")
    assert sl.loads(text.rstrip().replace("\n", line_end).encode("utf-8-sig")) == ROW
    assert "".join(chunks) == text
    assert all(chunk.endswith("\n") for chunk in chunks)


def test_a_streamed_file_that_is_cut_short_is_refused(chunks):
    with pytest.raises(sl.FormatError, match="cut short"):
        sl.loads(gzip.compress(sl.dumps(ROW, format="toy").encode())[:-20])


class Endless(io.BytesIO):
    def read(self, size):
        return super().read(size).ljust(size, b"1")


@pytest.mark.parametrize("opening", [b"", b"x = 1, y = 1\n", b"TOY\n"])
def test_an_endless_stream_or_line_meets_the_limit(chunks, opening):
    with pytest.raises(sl.LimitError, match="pipe: a file holds at most"):
        formats.read(Endless(opening), "pipe")


def test_an_empty_file_prints_one_line():
    command = [sys.executable, "-m", "sparselife", "info", "-"]
    error = subprocess.run(command, input="", capture_output=True, text=True).stderr
    assert error == "error: standard input: the input is empty\n"


@pytest.mark.parametrize("name", ["gun.mc", "gun.mc.gz"])
def test_macrocell_is_streamed(monkeypatch, tmp_path, name):
    gun = sl.named("gosper-glider-gun").replace(comments=["café ☃"])
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(decoding, "BLOCK", 5)
    gun.save(tmp_path / name)
    back = sl.load(tmp_path / name)
    assert (back, back.comments) == (gun, gun.comments)
