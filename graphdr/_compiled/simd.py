"""Explicit 64-byte vectors for compiled code: 8 float64 or 16 float32 lanes.

They serve where the compiler's own vectoriser falls short, as benchmarks/ablation.py measures. LLVM
splits them into whatever the processor has. Positions are flat offsets into a C-contiguous array and are
not checked, so rows must be `padded` to whole vectors.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import DTypeLike

from graphdr._compiled.compiling import inline

BYTES = 64
LANES = BYTES // 8
TILE = LANES * LANES  # a square of float64, row after row, which is handled as one long vector
intrinsic: Any = extending.intrinsic  # its annotations would have callers pass the typing context


def zeros(*shape: int, dtype: DTypeLike = np.float64) -> np.ndarray:
    """Return zeros with rows widened to whole vectors.

    They start at a pair of cache lines, which memory delivers together.
    """
    itemsize = np.dtype(dtype).itemsize
    shape = (*shape[:-1], shape[-1] + -shape[-1] % (BYTES // itemsize))
    size = math.prod(shape) * itemsize
    buffer = np.zeros(size + 2 * BYTES, np.uint8)
    start = -buffer.ctypes.data % (2 * BYTES)
    return buffer[start : start + size].view(dtype).reshape(shape)


def padded(array: np.ndarray, square: bool = False) -> np.ndarray:
    """Return an aligned copy with rows (and columns, if `square`) zero-filled to whole vectors."""
    copy = zeros(*((whole_vectors(len(array)),) * 2 if square else array.shape), dtype=array.dtype)
    copy[tuple(map(slice, array.shape))] = array
    return copy


@inline
def whole_vectors(size: int) -> int:
    return (size + LANES - 1) & -LANES


class Vector(types.Type):
    def __init__(self, dtype: types.Float, lanes: int | None = None) -> None:
        self.dtype = dtype
        self.lanes = lanes or 8 * BYTES // dtype.bitwidth
        super().__init__(name=f"Vector({dtype}, {self.lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _array(context: Any, builder: Any, signature: Any, arguments: Any, at: int) -> Any:
    return context.make_array(signature.args[at])(context, builder, arguments[at])


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Vector) -> Any:
    array, vector = _array(context, builder, signature, arguments, 0), context.get_value_type(kind)
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int], second: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, second or vector, mask)


def _emit_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments, signature.return_type), align=4)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    return Vector(array.dtype)(array, types.intp), _emit_load


@intrinsic
def load_tile(_: Any, array: Any, offset: Any) -> Any:
    return Vector(array.dtype, TILE)(array, types.intp), _emit_load


@intrinsic
def gather(_: Any, array: Any, rows: Any, first: Any, column: Any) -> Any:
    """Take rows[first : first + LANES] of an array: of a matrix, a vector of each from `column` on."""
    lanes = Vector(array.dtype).lanes if array.ndim == 2 else 1

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells, chosen = (_array(context, builder, signature, arguments, at) for at in (0, 1))
        width = builder.extract_value(cells.shape, 1) if array.ndim == 2 else cgutils.intp_t(1)
        line, parts = context.get_value_type(Vector(array.dtype, lanes)).as_pointer(), []
        for lane in range(LANES):
            row = builder.load(builder.gep(chosen.data, [builder.add(arguments[2], width.type(lane))]))
            start = builder.gep(cells.data, [builder.add(builder.mul(row, width), arguments[3])])
            parts.append(builder.load(builder.bitcast(start, line), align=4))
        while len(parts) > 1:
            both = list(range(2 * parts[0].type.count))
            parts = [_shuffle(builder, a, both, b) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    return Vector(array.dtype, LANES * lanes)(array, types.int64[::1], types.intp, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, vector), align=4)

    return types.none(array, types.intp, Vector(array.dtype, vector.lanes)), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.gep(_array(context, builder, signature, arguments, 0).data, [arguments[1]])
        address = builder.bitcast(pointer, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return types.none(array, types.intp), emit


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """Return a vector with the float `value` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), None)
        first = builder.insert_element(empty, arguments[0], cgutils.int32_t(0))
        return _shuffle(builder, first, [0] * signature.return_type.lanes)

    return Vector(value)(value), emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a * b + c, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(arguments[0].type, [arguments[0].type] * 3)
        name = f"llvm.fmuladd.v{a.lanes}f{a.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return a(a, a, a), emit


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, arguments: builder.fadd(*arguments)


@intrinsic
def times(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, arguments: builder.fmul(*arguments)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", b, a), b, a)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, arguments: _larger(builder, *arguments)


def _reducing(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left = arguments[0]
        while half := left.type.count // 2:
            left = combine(builder, *(_shuffle(builder, left, [*range(at, at + half)]) for at in (0, half)))
        return builder.extract_element(left, cgutils.int32_t(0))

    def typed(_: Any, vector: Any) -> Any:
        return vector.dtype(vector), emit

    return intrinsic(typed)


largest_lane, lane_sum = _reducing(_larger), _reducing(ir.IRBuilder.fadd)


@intrinsic
def at_least(_: Any, a: Any, b: Any) -> Any:
    """Return a number whose bit i tells whether a[i] >= b[i]."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", *arguments), ir.IntType(a.lanes))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, a), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """Return the position of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return bits(bits), emit


@intrinsic
def bit_count(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


def _fold(builder: Any, vector: Any, neighbours: bool = False) -> Any:
    """Add the upper half to the lower, or each odd lane to its neighbour, until one vector is left."""
    while (size := vector.type.count) > LANES:
        lanes = list(range(size))
        first, second = (lanes[::2], lanes[1::2]) if neighbours else (lanes[: size // 2], lanes[size // 2 :])
        vector = builder.fadd(_shuffle(builder, vector, first), _shuffle(builder, vector, second))
    return vector


def _reshaping(lanes: int, emit: Callable[[Any, Any], Any]) -> Any:
    def typed(_: Any, vector: Any) -> Any:
        signature = Vector(vector.dtype, lanes)(vector)
        return signature, lambda context, builder, signature, arguments: emit(builder, arguments[0])

    return intrinsic(typed)


# The tile whose every row, or every column, is a vector; and the vector of a tile's sums.
across = _reshaping(TILE, lambda builder, vector: _shuffle(builder, vector, [i % LANES for i in range(TILE)]))
down = _reshaping(TILE, lambda builder, vector: _shuffle(builder, vector, [i // LANES for i in range(TILE)]))
column_sums = _reshaping(LANES, lambda builder, tile: _fold(builder, tile))
row_sums = _reshaping(LANES, lambda builder, tile: _fold(builder, tile, neighbours=True))


@intrinsic
def across_as(_: Any, array: Any, low: Any, high: Any) -> Any:
    """Like `across`, in the type of `array`. A vector of float32 has room for `high` after `low`."""
    lanes = Vector(array.dtype).lanes

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        line = _shuffle(builder, arguments[1], list(range(lanes)), arguments[2])
        line = builder.fptrunc(line, context.get_value_type(Vector(array.dtype)))
        return _shuffle(builder, line, list(range(lanes)) * LANES)

    return Vector(array.dtype, LANES * lanes)(array, low, high), emit


@intrinsic
def lanes_of(_: Any, array: Any) -> Any:
    """Return how many of the array's numbers fill a vector, as a constant."""
    return types.intp(array), lambda *_: cgutils.intp_t(Vector(array.dtype).lanes)


@intrinsic
def widened(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fpext(arguments[0], context.get_value_type(signature.return_type))

    return Vector(types.float64, vector.lanes)(vector), emit
