import pytest

from webide.core.atomic_move import write_over


def test_a_write_replaces_the_file_and_only_its_owner_can_read_it(tmp_path):
    (file := tmp_path / "key.json").write_text("old")
    write_over(file, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_write_that_fails_leaves_nothing_behind(tmp_path):
    (folder := tmp_path / "taken").mkdir()
    with pytest.raises(IsADirectoryError):
        write_over(folder, b"new")
    assert list(tmp_path.iterdir()) == [folder]
