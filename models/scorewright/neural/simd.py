# mypy: allow-untyped-decorators, allow-subclassing-any
"""Sixteen float32 numbers that a kernel keeps in vector registers.

Numba vectorises loops over memory, but cannot hold a matrix product's running sums in registers.
Each lane is plain IEEE arithmetic, and so gives the same result on any processor.
"""

import hashlib
import operator
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def padded(units: int) -> int:
    """The next whole number of lanes."""
    return -(-units // LANES) * LANES


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The sixteen numbers of a C-contiguous array that start at a tuple of indices."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return _lanes(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, index, lanes), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _lanes(types.float32), generate


@intrinsic
def where_positive(_: Any, test: Any, lanes: Any) -> Any:
    """`lanes` where `test` is above zero, and zero elsewhere."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero = _VECTOR(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zero), arguments[1], zero)

    return _lanes(test, lanes), generate


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, folded in halves."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for shift in (8, 4, 2, 1):
            turn = ir.VectorType(cgutils.int32_t, LANES)([lane ^ shift for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, turn))
        return builder.extract_element(sums, cgutils.int32_t(0))

    return types.float32(lanes), generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    if kind.dtype != types.float32 or kind.layout != "C":
        raise TypeError("lanes need a C-contiguous float32 array")
    array = context.make_array(kind)(context, builder, arguments[0])
    parts = zip(cgutils.unpack_tuple(builder, arguments[1]), signature.args[1], strict=True)
    index = [context.cast(builder, part, given, types.intp) for part, given in parts]
    pointer = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments)

        return _lanes(left, right), generate

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


# As on a kernel, so that an edit here makes the kernels that use lanes compile afresh.
load.source_digest = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()

_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.isub, "fsub")
