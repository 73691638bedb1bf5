"""When a file last changed. Unlike its modification time, a copy or an archive does not keep this."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 7, 3, 0x02000000
    _BASIC_INFO, _INVALID_HANDLE = 0, -1
    _BasicInfo = ctypes.c_int64 * 5
    """The times of creation, access, writing and change, in 100 ns since 1601; then the attributes."""
    _EPOCH_NS = 11_644_473_600 * 10**9

    _kernel = ctypes.WinDLL("kernel32")
    _open, _query = _kernel.CreateFileW, _kernel.GetFileInformationByHandleEx
    _open.restype = ctypes.c_ssize_t
    _query.argtypes = wintypes.HANDLE, ctypes.c_int, wintypes.LPVOID, wintypes.DWORD

    def stat_with_change_time(path: str | Path) -> tuple[os.stat_result, int]:
        """The time is in nanoseconds, or 0 if unknown. NTFS keeps it, but `st_ctime` is that of creation."""
        name, info = os.fspath(path), _BasicInfo()
        how = _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None
        if "\0" in name or (handle := _open(name, *how)) == _INVALID_HANDLE:
            return os.stat(path), 0
        descriptor = msvcrt.open_osfhandle(handle, os.O_RDONLY)
        try:
            _query(handle, _BASIC_INFO, info, ctypes.sizeof(info))
            return os.fstat(descriptor), max(info[3] * 100 - _EPOCH_NS, 0)
        finally:
            os.close(descriptor)

else:

    def stat_with_change_time(path: str | Path) -> tuple[os.stat_result, int]:
        status = os.stat(path)
        return status, status.st_ctime_ns
