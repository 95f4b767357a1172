"""The declarations of gpuhistogram.h. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
import sys
from ctypes import c_char, c_double, c_int, c_int32, c_int64, c_void_p
from pathlib import Path

MAX_AXIS_COUNT = 8
MAX_BIN_COUNT = 2**24
DEVICES = {"auto": 0, "opengl": 1, "cpu": 2}
#: The `gpuhist_type` of each numpy type code.
_TYPE_CODES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "b1")
TYPES = {code: index for index, code in enumerate(_TYPE_CODES)}

ProgressCallback = ctypes.CFUNCTYPE(c_int, c_double, c_void_p)


class DeviceError(RuntimeError):
    """With `device="opengl"`, no context is usable or the GPU failed."""


class Input(ctypes.Structure):
    _fields_ = (
        ("axis_count", c_int32),
        ("device", c_int32),
        ("thread_count", c_int32),
        ("device_memory_limit", c_int32),
        ("host_memory_limit", c_int32),
        ("axes", c_void_p * MAX_AXIS_COUNT),
        ("weight", c_void_p),
        ("mask", c_void_p),
        ("context", c_void_p),
        ("report_progress", ProgressCallback),
        ("user_data", c_void_p),
    )


class Report(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("skipped", "nan", "underflow", "overflow", "binned")),
        ("device", c_char * 16),
        ("method", c_char * 8),
    )


# There are no `argtypes`, whose conversions take time in each call. A Python integer is therefore
# passed as a C int, and callers wrap every pointer and 64-bit integer in its ctypes type.
_SUFFIX = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
library = ctypes.CDLL(str(Path(__file__).with_name(f"libgpuhistogram.{_SUFFIX}")))
library.gpuhist_get_error_message.restype = ctypes.c_char_p

_ERRORS: dict[int, type[Exception]] = {1: ValueError, 2: DeviceError, 4: MemoryError}


def check_status(status: int) -> None:
    """Raises the error of this thread's last call, unless `status` is 0."""
    if status:
        message = library.gpuhist_get_error_message().decode(errors="replace")
        raise _ERRORS.get(status, RuntimeError)(message)
