"""Sixteen floats as one value inside a numba kernel, with + - * / and the operations below.

numba's own vectoriser guards every loop with overlap checks and a scalar tail, which on rows of a
hundred numbers cost more than the arithmetic. These operations become LLVM vector instructions
directly, and LLVM splits them to fit the machine: AVX-512, AVX2, SSE or NEON. Nothing here checks
bounds, and rows must be padded to a multiple of `LANES`.

numba's cache notices changes to a kernel's own file only: after changing this one, clear it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
# No "nnan" or "ninf": a diverging run must be able to see its own NaN.
FAST_MATH = ("reassoc", "contract", "arcp", "afn", "nsz")

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR, _INTS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)
_SHORTS = ir.VectorType(ir.IntType(16), 2 * LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _LanesType()
_TABLE = types.float32[:, ::1]
_READ_ONLY = _TABLE.copy(readonly=True)
_PLACE = (_TABLE, types.intp, types.intp)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM instructions into one that kernels can call."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return emit(context, builder, *arguments)

        # numba reads the number of arguments from the typing function's own signature.
        typings: list[Callable[..., Any]] = [
            lambda _, a: (signature, generate),
            lambda _, a, b: (signature, generate),
            lambda _, a, b, c: (signature, generate),
            lambda _, a, b, c, d: (signature, generate),
        ]
        typing = typings[len(signature.args) - 1]
        typing.__name__ = emit.__name__
        return intrinsic(typing)

    return define


def _address(context: Any, builder: Any, table: Any, row: Any, column: Any) -> Any:
    array = context.make_array(_TABLE)(context, builder, table)
    item = cgutils.get_item_pointer(context, builder, _TABLE, array, [row, column])
    return builder.bitcast(item, _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: list[Any], fast: bool = True) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, fastmath=FAST_MATH if fast else ())


@_operation(_LANES(*_PLACE))
def load(context: Any, builder: Any, table: Any, row: Any, column: Any) -> Any:
    return builder.load(_address(context, builder, table, row, column), align=4)


@_operation(types.void(*_PLACE, _LANES))
def store(context: Any, builder: Any, table: Any, row: Any, column: Any, lanes: Any) -> None:
    builder.store(lanes, _address(context, builder, table, row, column), align=4)


def _prefetcher(to_write: bool) -> Any:
    """Starts fetching the lanes at a place into the cache, without waiting for them."""

    def prefetch(context: Any, builder: Any, *place: Any) -> None:
        address = builder.bitcast(_address(context, builder, *place), cgutils.voidptr_t)
        keep_close, data = _INT(3), _INT(1)
        arguments = [address, _INT(int(to_write)), keep_close, data]
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), arguments, False)

    return _operation(types.void(_READ_ONLY, types.intp, types.intp))(prefetch)


prefetch, prefetch_to_write = _prefetcher(False), _prefetcher(True)


def _define_operator(symbol: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=FAST_MATH)

    type_callable(symbol)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(symbol, _LanesType, _LanesType)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@_operation(_LANES(types.float32))
def spread(context: Any, builder: Any, number: Any) -> Any:
    """One number in every lane."""
    return _spread(builder, number)


@_operation(_LANES(_LANES, _LANES, _LANES))
def multiply_add(context: Any, builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, [a, b, c])


@_operation(_LANES(_LANES, _LANES, _LANES))
def towards_next(context: Any, builder: Any, a: Any, b: Any, share: Any) -> Any:
    """Each lane of a, moved by `share` of the way to the next lane; after a's last comes b."""
    nexts = builder.shuffle_vector(a, b, _INTS(list(range(1, LANES + 1))))
    rest = builder.fmul(a, builder.fsub(_VECTOR([1.0] * LANES), share))
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, [share, nexts, rest], False)


@_operation(types.float32(_LANES))
def first_lane(context: Any, builder: Any, lanes: Any) -> Any:
    return builder.extract_element(lanes, _INT(0))


@_operation(_LANES(_LANES, _LANES))
def over_root(context: Any, builder: Any, a: Any, b: Any) -> Any:
    """a / sqrt(b)."""
    root = _call(builder, f"llvm.sqrt.v{LANES}f32", _VECTOR, [b])
    return builder.fdiv(a, root, flags=FAST_MATH)


@_operation(_LANES(_LANES, _LANES, _LANES, _LANES))
def if_above(context: Any, builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@_operation(types.int64(_LANES, _LANES))
def above(context: Any, builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which a > b."""
    bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(types.int64(types.int64))
def lowest_bit(context: Any, builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


def _pairs(builder: Any, a: Any, b: Any) -> list[Any]:
    """The first 16 even lanes and the first 16 odd lanes of a followed by b."""
    places = (_INTS(list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return [builder.shuffle_vector(a, b, chosen) for chosen in places]


@_operation(_LANES(_LANES, _LANES))
def pair_sums(context: Any, builder: Any, a: Any, b: Any) -> Any:
    """The sums of neighbouring lanes: a's eight, then b's."""
    return builder.fadd(*_pairs(builder, a, b))


@_operation(types.float32(_LANES))
def total(context: Any, builder: Any, lanes: Any) -> Any:
    return _call(builder, f"llvm.vector.reduce.fadd.v{LANES}f32", _FLOAT, [_FLOAT(0), lanes])


def _short_products(builder: Any, a: Any, b: Any) -> Any:
    """Products of 16-bit integers, summed in pairs: x86's pmaddwd. The floats are only bits."""
    ints = ir.VectorType(_INT, 2 * LANES)
    products = builder.mul(*(builder.sext(builder.bitcast(x, _SHORTS), ints) for x in (a, b)))
    return builder.add(*_pairs(builder, products, products))


@_operation(_LANES(types.float32, _LANES, _LANES))
def add_pairs(context: Any, builder: Any, pair: Any, pairs: Any, sums: Any) -> Any:
    """Add to 32-bit integers the dot products of one pair of 16-bit integers with sixteen."""
    products = _short_products(builder, _spread(builder, pair), pairs)
    return builder.bitcast(builder.add(builder.bitcast(sums, _INTS), products), _VECTOR)


@_operation(_LANES(_LANES))
def as_floats(context: Any, builder: Any, integers: Any) -> Any:
    return builder.sitofp(builder.bitcast(integers, _INTS), _VECTOR)


@_operation(_LANES(_LANES, _TABLE, types.intp))
def digit_products(context: Any, builder: Any, digits: Any, factors: Any, row: Any) -> Any:
    """In each lane, the sum of eight digits of four bits, each times a factor of 16 bits.

    A row of `factors` has four sets of lanes, of which set n is for the digits n and n + 4.
    """
    digits, sums = builder.bitcast(digits, _SHORTS), _INTS(None)
    for n in range(4):
        address = _address(context, builder, factors, row, row.type(n * LANES))
        digit = builder.and_(builder.lshr(digits, _SHORTS(4 * n)), _SHORTS(15))
        sums = builder.add(sums, _short_products(builder, digit, builder.load(address, align=4)))
    return builder.sitofp(sums, _VECTOR)
