"""The kernels against numpy, through ggml's own interface."""

import ctypes
from ctypes import c_bool, c_int, c_int64, c_size_t, c_void_p

import llama_cpp as llama
import numpy as np
import pytest

from webide.engine import kernels
from webide.models.llama_parameters import ggml_library

pytestmark = pytest.mark.skipif(not kernels.switch(True), reason="This engine has no kernels.")

F32, F16 = llama.GGML_TYPE_F32, llama.GGML_TYPE_F16
FORMATS = {"q4_K": llama.GGML_TYPE_Q4_K, "q6_K": llama.GGML_TYPE_Q6_K}


class Setup(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("memory", c_void_p), ("no_alloc", c_bool))


def call(name, *arguments):
    function = ggml_library("ggml-cpu")[name]
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def address(array):
    return array.ctypes.data_as(c_void_p)


@pytest.fixture
def context():
    llama.llama_backend_init()
    made = call("ggml_init", Setup(2**25, None, False))
    yield made
    call("ggml_free", made)
    kernels.switch(True)


def tensor(context, kind, shape, content):
    sizes = (c_int64 * len(shape))(*reversed(shape))
    made = call("ggml_new_tensor", context, kind, len(shape), sizes)
    ctypes.memmove(call("ggml_get_data", made), address(content), content.nbytes)
    return made


def product(context, left, right, shape, threads, on=True):
    kernels.switch(on)
    result, graph = call("ggml_mul_mat", context, left, right), call("ggml_new_graph", context)
    call("ggml_build_forward_expand", graph, result)
    call("ggml_graph_compute_with_ctx", context, graph, c_int(threads))
    values = ctypes.cast(call("ggml_get_data", result), ctypes.POINTER(ctypes.c_float))
    return np.ctypeslib.as_array(values, shape).copy()


def error(got, wanted):
    return np.abs(got - wanted).max() / wanted.std()


def quantized(context, name, weights):
    """The tensor, and the values that it really holds."""
    kind, count = FORMATS[name], c_int64(weights.size)
    packed = np.empty(call("ggml_row_size", kind, count).value, np.uint8)
    held = np.empty_like(weights)
    call(f"quantize_row_{name}_ref", address(weights), address(packed), count)
    call(f"dequantize_row_{name}", address(packed), address(held), count)
    return tensor(context, kind, weights.shape, packed), held


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("rows", "length", "threads"), [(16, 256, 1), (208, 768, 2)])
def test_quantized_products_are_right_and_alike_in_any_batch(context, name, rows, length, threads):
    chance = np.random.default_rng(rows)
    # Groups of unlike size and centre use every bit of the scales and minimums.
    groups = chance.normal(size=(2, rows, length // 16)).repeat(16, axis=2)
    weights = (chance.normal(size=(rows, length)) * groups[0] + groups[1]).astype(np.float32)
    left, held = quantized(context, name, weights)
    values = chance.normal(size=(128, length)).astype(np.float32)
    values[1], values[2, :16] = 0, 0

    def times(columns, on=True):
        right = tensor(context, F32, (columns, length), values[:columns])
        return product(context, left, right, (columns, rows), threads, on)

    whole, wanted = times(128), values @ held.T
    assert not np.array_equal(whole, stock := times(128, on=False))
    assert error(whole, wanted) < 1.01 * error(stock, wanted) < 0.1
    for columns in range(1, 15):
        assert np.array_equal(times(columns), whole[:columns])


@pytest.mark.parametrize("name", FORMATS)
def test_the_largest_weights_and_inputs_overflow_nothing(context, name):
    weights = np.ones((16, 256), np.float32)
    weights[:, ::32] = 0  # So that the others are at the end of their range.
    weights[8:] *= -1
    left, held = quantized(context, name, weights)
    values = np.float32([[1] * 256, [-1] * 256])
    got = product(context, left, tensor(context, F32, values.shape, values), (2, 16), 1)
    assert error(got, values @ held.T) < 1e-4


@pytest.mark.parametrize("columns", [1, 2, 3, 9])
@pytest.mark.parametrize("heads_side_by_side", [True, False])
@pytest.mark.parametrize(("streams", "shared_heads", "group"), [(1, 3, 1), (2, 2, 4)])
def test_attention_is_right(context, columns, heads_side_by_side, streams, shared_heads, group):
    chance, rows, length, heads = np.random.default_rng(columns), 48, 80, shared_heads * group
    cache = chance.normal(size=(streams, shared_heads, rows, length)).astype(np.float16)
    values = chance.normal(size=(streams, heads, columns, length)).astype(np.float32)

    def laid_out(kind, array):
        if not heads_side_by_side:
            return tensor(context, kind, array.shape, array)
        stored = array.swapaxes(1, 2).copy()
        return call(
            "ggml_permute", context, tensor(context, kind, stored.shape, stored), 0, 2, 1, 3
        )

    wanted = values @ cache.astype(np.float32).repeat(group, axis=1).swapaxes(2, 3)
    got = product(context, laid_out(F16, cache), laid_out(F32, values), wanted.shape, 2)
    assert error(got, wanted) < 1e-5  # llama.cpp's own rounds the values to 16 bits, and is not.


def test_the_engine_has_one_copy_of_ggml():
    import psutil

    mapped = {each.path for each in psutil.Process().memory_maps() if "libggml-base" in each.path}
    assert len(mapped) == 1
