"""Processor instructions that Numba has no name for, in LLVM's portable form."""

import time
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


def _count_bits(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.int64), emit


def _lowest_bit(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.int64), emit


def _bit_length(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return numba.int64(numba.int64), emit


def _rotated(typing: Any, bits: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.fshr.i64")
        return builder.call(function, [arguments[0], *arguments])

    return numba.int64(numba.int64, numba.int64), emit


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit


def spread(builder: Any, vector: Any, number: Any) -> Any:
    """A vector with this number in every lane."""
    mask = ir.VectorType(ir.IntType(32), vector.count)
    if number.type != vector.element:
        number = builder.trunc(number, vector.element)
    first = builder.insert_element(vector(None), number, mask.element(0))
    return builder.shuffle_vector(first, first, mask(None))


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _overlaps(typing: Any, row: Any, lanes: Any, bits: Any) -> Any:
    if not isinstance(lanes, numba.types.IntegerLiteral):
        return None
    vector = ir.VectorType(ir.IntType(row.dtype.bitwidth), lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(row)(context, builder, arguments[0]).data
        values = builder.load(builder.bitcast(data, vector.as_pointer()), align=4)
        shared = builder.and_(values, spread(builder, vector, arguments[2]))
        return _as_bits(builder, builder.icmp_unsigned("!=", shared, vector(None)))

    return numba.int64(row, lanes, numba.int64), emit


def _reaches(typing: Any, rows: Any, lanes: Any, weights: Any, least: Any) -> Any:
    if not isinstance(lanes, numba.types.IntegerLiteral) or rows.dtype != numba.int16:
        return None
    vector = ir.VectorType(ir.IntType(16), lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, total = context.make_array(rows)(context, builder, arguments[0]).data, vector(None)
        for number, given in enumerate(cgutils.unpack_tuple(builder, arguments[2])):
            weight = context.cast(builder, given, weights[number], numba.int64)
            row = builder.gep(data, [ir.IntType(64)(number * vector.count)])
            values = builder.load(builder.bitcast(row, vector.as_pointer()), align=4)
            total = builder.add(total, builder.mul(values, spread(builder, vector, weight)))
        return _as_bits(
            builder, builder.icmp_signed(">=", total, spread(builder, vector, arguments[3]))
        )

    return numba.int64(rows, lanes, weights, numba.int64), emit


def _now(typing: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, long = ir.IntType(32), ir.IntType(64)
        moment = cgutils.alloca_once(builder, ir.ArrayType(long, 2))
        kind = ir.FunctionType(word, [word, moment.type])
        function = cgutils.get_or_insert_function(builder.module, kind, "clock_gettime")
        builder.call(function, [word(time.CLOCK_MONOTONIC), moment])
        seconds, nanoseconds = cgutils.unpack_tuple(builder, builder.load(moment), 2)
        return builder.add(builder.mul(seconds, long(10**9)), nanoseconds)

    return numba.int64(), emit


# overlaps(row, lanes, bits) has bit i set where `row[i] & bits` is not 0, for each i below `lanes`.
overlaps: Callable[[Any, int, int], int] = intrinsic(prefer_literal=True)(_overlaps)
# reaches(rows, lanes, weights, least) has bit i set where column i's weighted sum reaches `least`.
# The sums wrap at 16 bits.
reaches: Callable[[Any, int, tuple[Any, ...], int], int] = intrinsic(prefer_literal=True)(_reaches)
now: Callable[[], int] = intrinsic(_now)  # nanoseconds on `time.CLOCK_MONOTONIC`
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)  # start loading an array's element
count_bits: Callable[[int], int] = intrinsic(_count_bits)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)  # its index; 64 for no bit
bit_length: Callable[[int], int] = intrinsic(_bit_length)
rotated: Callable[[int, int], int] = intrinsic(_rotated)  # to the right, by any number of places
