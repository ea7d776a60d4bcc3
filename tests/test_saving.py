import resource

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.common.saving import write_file


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_new_file_has_the_permissions_of_any_other(tmp_path):
    write_file(tmp_path / "new", b"1")
    (tmp_path / "plain").write_bytes(b"1")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert names(tmp_path) == ["new", "plain"]


def test_a_link_stays_and_its_target_keeps_its_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to("target")
    write_file(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_full_disk_names_the_destination_and_leaves_the_old_file(tmp_path):
    path = tmp_path / "lesson.html"
    path.write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError) as raised:
            write_file(path, bytes(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert str(raised.value) == f"Cannot write {path}: File too large."
    assert (names(tmp_path), path.read_bytes()) == (["lesson.html"], b"old")


@pytest.mark.parametrize("name", ["absent/lesson.html", "folder", "loop"])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match=f"^Cannot write {tmp_path / name}: [A-Z][a-z ]+.$"):
        write_file(tmp_path / name, b"1")
    assert names(tmp_path) == ["folder", "loop"]
