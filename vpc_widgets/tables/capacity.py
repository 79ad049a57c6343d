"""Refusing a file that is too large, before it uses up the time or the memory."""

import os
import re
from pathlib import Path

import psutil

MAX_ROWS = 50_000_000
MAX_BYTES = 8 * 2**30  # unpacked
MAX_WORKBOOK_BYTES = 2**29  # unpacked; a workbook is read whole, at several times this size

# Reading joins a table from its blocks, and pairing and computing then work beside it.
MEMORY_PER_TABLE_BYTE = 2.5

_CGROUP_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_SMALLER = "Use fewer replicates, or write only the columns and rows that the VPC needs."


def free_memory() -> int:
    """In bytes. A container's cap counts too; Binder and JupyterHub give theirs in MEM_LIMIT."""
    free = [psutil.virtual_memory().available]
    if (cap := os.environ.get("MEM_LIMIT", "")).isdecimal() and int(cap):
        free.append(int(cap) - psutil.Process().memory_info().rss)
    for path in _CGROUP_LIMITS:
        if os.access(path, os.R_OK) and (cap := path.read_text().strip()).isdecimal():
            # What all of the container's processes hold, less the file cache, which gives way.
            held = re.findall(r"^(?:anon|total_rss) (\d+)", path.with_name("memory.stat").read_text(), re.M)
            free.append(int(cap) - sum(map(int, held)))
    return max(min(free), 0)


def check_size(name: str, unpacked: float, limit: int) -> None:
    if unpacked > limit:
        raise ValueError(
            f"{name} unpacks to about {_size(unpacked)}, and the limit is {_size(limit)}. {_SMALLER}"
        )


def check_table(name: str, rows: float, table_bytes: float, free: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"{name} has about {rows:,.0f} rows, and the limit is {MAX_ROWS:,}. {_SMALLER}")
    if (needed := MEMORY_PER_TABLE_BYTE * table_bytes) > free:
        raise ValueError(
            f"{name} needs about {_size(needed)} of memory, and {_size(free)} is free. "
            f"{_SMALLER} Or run this on a machine with more memory."
        )


def _size(size: float) -> str:
    return f"{size / 2**30:,.1f} GB" if size >= 2**30 else f"{size / 2**20:,.0f} MB"
