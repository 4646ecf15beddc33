"""How kernels are compiled and cached.

Entry points compile, or load from the cache, when their module is imported. So no compile can
ever land on a bot's clock. Numba's cache does not notice an edit to a callee in another file, so
the cache folder is named after all the kernels' source.
"""

import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast
from unittest.mock import patch
from zlib import crc32

import llvmlite.binding
import numba
from numba.core import cgutils
from numba.core.codegen import CPUCodeLibrary, get_host_cpu_features
from numba.extending import intrinsic
from numba.np import arrayobj

from engine.files import cache_path, made_once

_F = TypeVar("_F", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (`_nrt`) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# A 512-bit instruction lowers the clock of many Xeons, which slows the Python around it too.
_NARROW = {'"prefer-vector-width"="256"', '"min-legal-vector-width"="256"'}

_log = logging.getLogger("arena.engine")


def source_hash(*patterns: str) -> str:
    """A short hash of the limits and of the kernel files that match."""
    here = Path(__file__).parent
    files = [here / "../limits.py", *(f for each in patterns for f in sorted(here.glob(each)))]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@cache
def kernels_folder() -> Path:
    checked = "-checked" if os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0" else ""
    python = sys.implementation.cache_tag
    processor = crc32(f"{llvmlite.binding.get_host_cpu_name()} {get_host_cpu_features()}".encode())
    name = f"{source_hash('**/*.py')}-{python}-{numba.__version__}-{processor:08x}{checked}"
    return cache_path("kernels", name)


@cache
def _announce() -> None:
    _log.warning("Compiling the engine. This happens once and takes about a minute.")


@contextmanager
def _settings(**values: object) -> Iterator[None]:
    """Change Numba's settings for the engine alone. `DISABLE_JIT` is for debugging a bot: the
    kernels use machine instructions, and cannot run as Python."""
    values["DISABLE_JIT"] = 0
    usual = {name: getattr(numba.config, name) for name in values}
    vars(numba.config).update(values)
    try:
        yield
    finally:
        vars(numba.config).update(usual)


@_settings()
def kernel(function: _F) -> _F:
    """Compile a function that only other kernels call."""
    return cast(_F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


@_settings()
def inlined(function: _F) -> _F:
    """Like `kernel`, for a function on the hot path whose call would cost more than its work."""
    return cast(_F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def entry(*argument_types: Any) -> Callable[[_F], _F]:
    """Compile a function that Python calls, with exactly these argument types.

    The result is the machine code's own entry point: Numba's dispatch by type would cost more
    than some kernels take.
    """

    def decorate(function: _F) -> _F:
        load = partial(_load, function, argument_types)
        return cast(
            _F, made_once(kernels_folder(), partial(_find, function, load), partial(_compile, load))
        )

    return decorate


def _find(function: Callable[..., Any], load: Callable[[Path], Any]) -> Any:
    """An entry point from the cache, if a sound one is there."""
    files = list(kernels_folder().glob(f"*/*.{function.__name__}-*"))
    if not any(file.suffix == ".nbc" for file in files):
        return None
    try:
        if os.access(kernels_folder(), os.W_OK):
            return load(kernels_folder())
        with TemporaryDirectory() as copy:  # Numba does not read where it cannot write
            for file in files:
                Path(copy, file.parent.name).mkdir(exist_ok=True)
                shutil.copyfile(file, Path(copy, file.parent.name, file.name))
            return load(Path(copy))
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # unpickling a damaged file can raise nearly anything
        shutil.rmtree(kernels_folder(), ignore_errors=True)
        return None


def _compile(load: Callable[[Path], Any]) -> Any:
    _announce()
    return load(kernels_folder())


def _load(function: Callable[..., Any], argument_types: tuple[Any, ...], folder: Path) -> Any:
    with (
        _settings(CACHE_DIR=str(folder)),
        # No kernel counts from an array's end, and allowing for that costs a tenth of the speed.
        patch.object(arrayobj, "fix_integer_index", _index_as_it_is),
        patch.object(CPUCodeLibrary, "add_ir_module", _add_with_narrow_vectors),
    ):
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        entry_point = dispatcher.compile(argument_types)
    dispatcher.disable_compile()
    _dispatchers[entry_point] = dispatcher
    return entry_point


def _index_as_it_is(context: Any, builder: Any, kind: Any, index: Any, size: Any) -> Any:
    return context.cast(builder, index, kind, numba.intp if kind.signed else numba.uintp)


def _add_with_narrow_vectors(
    library: Any, module: Any, add: Callable[[Any, Any], None] = CPUCodeLibrary.add_ir_module
) -> None:
    for function in module.functions:
        function.attributes.update(_NARROW)
    add(library, module)


def callee(entry_point: _F) -> _F:
    """An `entry` in the form that another kernel can call.

    The call is by name, to the code that is loaded. Numba would compile a copy into every caller.
    """
    (compiled,) = _dispatchers[entry_point].overloads.values()
    name, wanted = f"arena.{compiled.fndesc.qualname}", compiled.signature
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    llvmlite.binding.add_symbol(name, address)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = zip(
            cgutils.unpack_tuple(builder, arguments[0]), signature.args[0], wanted.args, strict=True
        )
        values = [context.cast(builder, *each) for each in given]
        calls, types = context.call_conv, (wanted.return_type, wanted.args)
        function = cgutils.get_or_insert_function(
            builder.module, calls.get_function_type(*types), name
        )
        status, result = calls.call_function(builder, function, *types, values)
        with cgutils.if_unlikely(builder, status.is_error):
            calls.return_status_propagate(builder, status)
        return result

    def typed(typing: Any, *given: Any) -> Any:
        return wanted.return_type(numba.types.StarArgTuple.from_types(given)), emit

    return cast(_F, intrinsic(typed))


_dispatchers: dict[Any, Any] = {}  # they own the machine code
