"""Memory is held on to during a training, and given back between two."""

import ctypes
import gc
import platform

# The names of two of mallopt's settings, from malloc.h.
_TRIM_THRESHOLD = -1
_MMAP_MAX = -4
_GIGABYTE = 2**30


def keep_freed_memory() -> None:
    """glibc returns each block over 32 MB to the system when it is freed, and the next step faults it in again.

    A vocabulary's scores and gradients are that large, and it cost `ebert` over a third of its time.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_MAX, 0)
        libc.mallopt(_TRIM_THRESHOLD, _GIGABYTE)


def release_memory() -> None:
    """A trainer and its module refer to each other, so a network and its optimizer outlive their training."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
