"""Checks of the available memory."""

import math
import re
from contextlib import suppress
from pathlib import Path

from .errors import UserError
from .messages import tr

_KIBIBYTE = 1024


def _read_status_value(path: str, label: str = "") -> float:
    """Return the integer that follows `label` in the Linux status file at `path`, or NaN if there is none."""
    with suppress(OSError):
        if match := re.search(rf"^{label}\s*(\d+)", Path(path).read_text(), re.MULTILINE):
            return float(match[1])
    return math.nan


def get_available_memory() -> float:
    """Return the number of bytes that this process may still allocate, or infinity if the system does not report it."""
    free_ram = _KIBIBYTE * _read_status_value("/proc/meminfo", "MemAvailable:")
    free_swap = _KIBIBYTE * _read_status_value("/proc/meminfo", "SwapFree:")
    used_address_space = _KIBIBYTE * _read_status_value("/proc/self/status", "VmSize:")
    used_data_segment = _KIBIBYTE * _read_status_value("/proc/self/status", "VmData:")
    used_by_cgroup = _read_status_value("/sys/fs/cgroup/memory.stat", "anon ")
    available_bytes = (
        free_ram + free_swap,
        _read_status_value("/proc/self/limits", "Max address space") - used_address_space,
        _read_status_value("/proc/self/limits", "Max data size") - used_data_segment,
        _read_status_value("/sys/fs/cgroup/memory.max") - used_by_cgroup,
    )
    return min((byte_count for byte_count in available_bytes if not math.isnan(byte_count)), default=math.inf)


def require_memory(required_bytes: float) -> None:
    """Raise `UserError` if fewer than `required_bytes` are available."""
    available_bytes = get_available_memory()
    if required_bytes > available_bytes:
        message = tr(
            "This job needs about {needed:,.0f} MB of memory, and {free:,.0f} MB is free. Close other programs, or "
            "use fewer threads, predictors or trees."
        )
        raise UserError(message.format(needed=required_bytes / 1e6, free=max(available_bytes, 0) / 1e6))
