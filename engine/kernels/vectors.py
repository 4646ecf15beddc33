"""Sixteen floats that kernels add and multiply at once.

Numba would not turn such short loops into vector instructions. Each float is rounded on its own,
so the results are the same on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from engine.kernels.intrinsics import spread

WIDTH = 16
Vector = Any


class _VectorType(numba.types.Type):  # type: ignore[misc]
    pass


_VECTOR, _FLOATS = _VectorType("vector"), ir.VectorType(ir.FloatType(), WIDTH)
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(data, _FLOATS.as_pointer())


def _load(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, row, arguments[0]), align=4)

    return _VECTOR(row), emit


def _store(typing: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[1], _address(context, builder, row, arguments[0]), align=4)
        return context.get_dummy_value()

    return numba.void(row, _VECTOR), emit


def _each(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return spread(builder, _FLOATS, arguments[0])

    return _VECTOR(numba.float32), emit


def _where_positive(typing: Any, test: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_positive = builder.fcmp_ordered(">", arguments[0], _FLOATS(None))
        return builder.select(is_positive, arguments[1], _FLOATS(None))

    return _VECTOR(_VECTOR, _VECTOR), emit


def _define(operation: Any, instruction: str) -> None:
    def typed(left: Any, right: Any) -> Any:
        return _VECTOR if left == right == _VECTOR else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    type_callable(operation)(lambda context: typed)
    lower_builtin(operation, _VectorType, _VectorType)(emit)


for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), f"f{_name}")
    _define(getattr(operator, f"i{_name}"), f"f{_name}")

load: Callable[[Any], Vector] = intrinsic(_load)  # from a row of float32
store: Callable[[Any, Vector], None] = intrinsic(_store)
each: Callable[[float], Vector] = intrinsic(_each)  # this number in every place
# where_positive(test, vector) is `vector`, with zeros where `test` is not above 0.
where_positive: Callable[[Vector, Vector], Vector] = intrinsic(_where_positive)
