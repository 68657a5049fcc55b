"""Asking for memory before it is read, which numba has no word for."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable


def prefetch(array: np.ndarray, index: int) -> None:
    """Start loading an item of a contiguous array into the cache. Any index is harmless."""


@type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda array, index: types.void


@lower_builtin(prefetch, types.Array, types.Integer)
def _emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    flag = ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, to keep, as data
    return context.get_dummy_value()
