"""SIMD vectors of four floats, so that a kernel treats four classes at a time.

The compiler does not vectorise loops as short as those over classes, so this is done by hand.
LLVM lowers the vectors to whatever the processor has, and each lane rounds as a plain float
would. The Python bodies say what each function means, and run when compilation is off.
Vectors support ``+``, ``-``, ``*`` and ``/`` with each other.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

LANES = 4
Vector = np.ndarray

_FLOATS = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_FRACTION_BITS = 52
_BIAS = 1023
# Adding this to a whole number leaves its biased value in the low bits of the sum.
_SHIFTER = 2.0**_FRACTION_BITS + _BIAS


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


VECTOR_TYPE = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def aligned(size: int, value: float = 0.0) -> np.ndarray:
    """A filled array that starts on a cache line, so that no load of a vector straddles two."""
    padded = np.full(size + 7, value)
    start = -padded.ctypes.data % 64 // 8
    return padded[start : start + size]


def load(array: np.ndarray, start: int) -> Vector:
    """The vector that begins at `start` in a contiguous float64 array. Bounds are not checked."""
    return array[int(start) : int(start) + LANES].copy()


def store(array: np.ndarray, start: int, vector: Vector) -> None:
    """The reverse of `load`."""
    array[int(start) : int(start) + LANES] = vector


def spread(value: float) -> Vector:
    """One float in every lane."""
    return np.full(LANES, value)


def larger(left: Vector, right: Vector) -> Vector:
    """The maximum, lane by lane."""
    return np.maximum(left, right)


def any_nonzero(vector: Vector) -> bool:
    """Whether some lane is not 0."""
    return bool(vector.any())


def summed(vector: Vector) -> Vector:
    """The sum of the lanes, in every lane."""
    return spread((vector[0] + vector[1]) + (vector[2] + vector[3]))


def largest(vector: Vector) -> Vector:
    """The maximum of the lanes, in every lane."""
    return spread(vector.max())


def first_reaching(vector: Vector, bounds: Vector) -> int:
    """The first lane that is at least its bound, or LANES if none is."""
    return int(np.append(vector >= bounds, True).argmax())


def one_hot(lane: int) -> Vector:
    """1 in that lane, if there is such a lane, and 0 in the others."""
    return (np.arange(LANES) == lane).astype(np.float64)


def exponent_of(vector: Vector) -> Vector:
    """``floor(log2(vector))``, for positive normal floats."""
    return np.frexp(vector)[1] - 1.0


def power_of_two(exponents: Vector) -> Vector:
    """``2 ** exponents`` for whole exponents up to 1023, and 0 below the normal floats."""
    return np.where(exponents > -_BIAS, np.exp2(exponents), 0.0)


def _floats(value: float) -> ir.Constant:
    return ir.Constant(_FLOATS, [float(value)] * LANES)


def _bits(value: int) -> ir.Constant:
    return ir.Constant(_BITS, [value] * LANES)


def address(
    context: Any, builder: Any, signature: Any, args: Any, vector_type: ir.Type, position: int = 0
) -> Any:
    """Emit a pointer to the vector in the array at `args[position]`, whose index comes next."""
    data = context.make_array(signature.args[position])(context, builder, args[position]).data
    return builder.bitcast(builder.gep(data, [args[position + 1]]), vector_type.as_pointer())


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(address(context, builder, signature, args, _FLOATS), align=8)


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], address(context, builder, signature, args, _FLOATS), align=8)
    return context.get_dummy_value()


def _emit_spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = _floats(0)
    for lane in range(LANES):
        vector = builder.insert_element(vector, args[0], ir.IntType(32)(lane))
    return vector


def _emit_larger(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", *args), *args)


def _emit_any_nonzero(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_unordered("!=", args[0], _floats(0)), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", mask, mask.type(0))


def _emit_across(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for distance in (1, 2):
            order = [lane ^ distance for lane in range(LANES)]
            others = builder.shuffle_vector(vector, vector, ir.Constant(_INTEGERS, order))
            vector = combine(context, builder, signature, (vector, others))
        return vector

    return emit


def _emit_first_reaching(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered(">=", *args), ir.IntType(LANES))
    mask = builder.zext(mask, ir.IntType(64))
    return builder.cttz(builder.or_(mask, mask.type(1 << LANES)), ir.IntType(1)(1))


def _emit_one_hot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    wanted = _bits(0)
    for lane in range(LANES):
        wanted = builder.insert_element(wanted, args[0], ir.IntType(32)(lane))
    chosen = builder.icmp_signed("==", wanted, ir.Constant(_BITS, list(range(LANES))))
    return builder.select(chosen, _floats(1), _floats(0))


def _emit_exponent_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    biased = builder.lshr(builder.bitcast(args[0], _BITS), _bits(_FRACTION_BITS))
    shifted = builder.or_(biased, _bits((_BIAS + _FRACTION_BITS) << _FRACTION_BITS))
    return builder.fsub(builder.bitcast(shifted, _FLOATS), _floats(_SHIFTER))


def _emit_power_of_two(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    clipped = _emit_larger(context, builder, signature, (args[0], _floats(-_BIAS)))
    biased = builder.bitcast(builder.fadd(clipped, _floats(_SHIFTER)), _BITS)
    return builder.bitcast(builder.shl(biased, _bits(_FRACTION_BITS)), _FLOATS)


def _emit_arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda context, builder, signature, args: getattr(builder, instruction)(*args)


def define(
    function: Callable[..., Any], emit: Callable[..., Any], result: Any, *parameters: Any
) -> None:
    """Let kernels call `function`, with the instructions that `emit` writes in place."""

    @infer_global(function)
    class _Signature(ConcreteTemplate):
        cases = (result(*parameters),)

    lower_builtin(function, *parameters)(emit)


define(load, _emit_load, VECTOR_TYPE, types.Array(types.float64, 1, "C", readonly=True), types.intp)
define(store, _emit_store, types.void, types.float64[::1], types.intp, VECTOR_TYPE)
define(spread, _emit_spread, VECTOR_TYPE, types.float64)
define(larger, _emit_larger, VECTOR_TYPE, VECTOR_TYPE, VECTOR_TYPE)
define(any_nonzero, _emit_any_nonzero, types.boolean, VECTOR_TYPE)
define(summed, _emit_across(_emit_arithmetic("fadd")), VECTOR_TYPE, VECTOR_TYPE)
define(largest, _emit_across(_emit_larger), VECTOR_TYPE, VECTOR_TYPE)
define(first_reaching, _emit_first_reaching, types.intp, VECTOR_TYPE, VECTOR_TYPE)
define(one_hot, _emit_one_hot, VECTOR_TYPE, types.intp)
define(exponent_of, _emit_exponent_of, VECTOR_TYPE, VECTOR_TYPE)
define(power_of_two, _emit_power_of_two, VECTOR_TYPE, VECTOR_TYPE)
define(operator.add, _emit_arithmetic("fadd"), VECTOR_TYPE, VECTOR_TYPE, VECTOR_TYPE)
define(operator.sub, _emit_arithmetic("fsub"), VECTOR_TYPE, VECTOR_TYPE, VECTOR_TYPE)
define(operator.mul, _emit_arithmetic("fmul"), VECTOR_TYPE, VECTOR_TYPE, VECTOR_TYPE)
define(operator.truediv, _emit_arithmetic("fdiv"), VECTOR_TYPE, VECTOR_TYPE, VECTOR_TYPE)
