"""Each change that we make to Numba's insides takes effect."""

import numba
import numpy as np
import pytest

from engine.kernels import jit
from engine.kernels.layout import INT, INTS


def element(numbers, index):
    return numbers[index]


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "kernels_folder", lambda: tmp_path / "kernels")
    return jit.entry(INTS, INT)(element)


def test_an_index_never_counts_from_the_end(compiled):
    numbers = np.arange(4)[1:]
    assert compiled(numbers, -1) == 0  # the number before the array's first
    assert numba.njit(element)(numbers, -1) == 3


def test_vectors_are_narrow(compiled):
    dispatcher = jit._dispatchers[compiled]
    assert '"prefer-vector-width"="256"' in dispatcher.inspect_llvm(dispatcher.signatures[0])


def test_the_code_is_cached_in_our_folder(compiled, tmp_path):
    assert list(tmp_path.glob("kernels/*/*.element-*.nbc"))
    assert str(tmp_path) not in numba.config.CACHE_DIR
