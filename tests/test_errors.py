"""Errors carry data, and each face words the remedy in its own way."""

import pickle

import pytest

from sparselife import Life, LifeError
from sparselife.errors import MemoryCapReached, PatternError, worded


def test_each_face_offers_its_own_remedy(fails):
    assert "`size 36 30` or `size inf`" in fails("size 30 30; load gun")
    with pytest.raises(LifeError, match='size="36x30" or size="inf"'):
        Life.load("gun", size="30x30")


def test_an_error_keeps_its_data_under_the_files_name(tmp_path):
    (tmp_path / "a.rle").write_text("x = 3, y = 1\n2o\n o?!")
    with pytest.raises(PatternError, match=r"a\.rle, line 3, column 3") as caught:
        Life.load("a.rle")
    assert (caught.value.line, caught.value.column) == (3, 3)


@pytest.mark.parametrize("error", [PatternError("bad", 2, 3), MemoryCapReached(1 << 20)])
def test_an_error_can_come_back_from_another_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), worded(copy)) == (type(error), str(error), worded(error))
