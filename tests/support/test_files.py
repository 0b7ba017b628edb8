import os
import stat
from pathlib import Path
from unittest.mock import Mock

import pytest

import sparselife as sl
from sparselife.support import files
from tests.systems import needs_posix


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def umask():
    usual = os.umask(0o022)
    yield
    os.umask(usual)


@needs_posix
@pytest.mark.parametrize("old_mode", [0o600, 0o640, 0o666, 0o755])
def test_a_replaced_file_keeps_its_permissions_and_is_private_until_then(tmp_path, umask, old_mode):
    (path := tmp_path / "a.rle").touch()
    path.chmod(old_mode)
    with files.atomic_write(path) as file:
        file.write(b"new")
        (temporary,) = set(tmp_path.iterdir()) - {path}
        assert mode(temporary) == 0o600
    assert (mode(path), path.read_text()) == (old_mode, "new")


@needs_posix
def test_a_new_file_has_the_usual_permissions(tmp_path, umask):
    sl.named("glider").save(tmp_path / "a.rle")
    assert mode(tmp_path / "a.rle") == 0o644


@needs_posix
@pytest.mark.parametrize("name", ["/dev/fd/{}", "link"])
def test_an_open_file_is_written_where_it_stands(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        Path("link").symlink_to(f"/dev/fd/{log.fileno()}")
        sl.Pattern({(0, 0)}).save(name.format(log.fileno()), format="cells")
    assert Path("log").read_text() == "earlier\nO\n"


@needs_posix
def test_a_loop_of_links_is_an_os_error(cli):
    Path("a.rle").symlink_to("b.rle")
    Path("b.rle").symlink_to("a.rle")
    for output in ("a.rle", "a.rle/inner.rle"):
        status, _, err = cli("run", "glider", "-o", output)
        assert (status, err.count("\n"), "symbolic links" in err) == (2, 1, True)


def test_the_early_check_leaves_nothing_behind_and_finds_a_bad_name(tmp_path):
    files.check_writable(tmp_path / "a.rle")
    assert not list(tmp_path.iterdir())
    with pytest.raises(OSError, match="a" * 300):
        files.check_writable(tmp_path / ("a" * 300))


def test_a_file_that_is_open_for_a_moment_is_replaced_afterwards(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def replace_in_the_end(old, new):
        if refusals:
            raise refusals.pop()
        return replace(old, new)

    monkeypatch.setattr(files, "_PAUSES_BETWEEN_TRIES", (0, 0))
    monkeypatch.setattr(Path, "replace", replace_in_the_end)
    sl.named("glider").save(tmp_path / "a.rle")
    assert sl.load(tmp_path / "a.rle") == sl.named("glider")

    monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "In use")))
    with pytest.raises(PermissionError, match=r"a\.rle'$"):
        sl.named("acorn").save(tmp_path / "a.rle")
    assert [sl.load(path) for path in tmp_path.iterdir()] == [sl.named("glider")]
