"""A worker and all that it starts, as a Job Object. `reaper.py` uses this on Windows.

`taskkill /T` needs a living parent, and may hit a reused id. A job keeps its members until they
end, and takes them with it if the reaper is killed, as it is together with the runner.
"""

from __future__ import annotations

import ctypes
import sys
import time
from ctypes import wintypes

assert sys.platform == "win32"

PATIENCE_SECONDS = 5
PROCESS_TERMINATE_AND_SET_QUOTA = 0x0101
# A process that asks to leave its job would otherwise fail to start.
BREAKAWAY_OK = 0x0800
KILL_ON_JOB_CLOSE = 0x2000
ACCOUNTING, EXTENDED_LIMITS = 1, 9

kernel = ctypes.WinDLL("kernel32")


class Limits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("transfers", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class Accounts(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 4),
        ("page_faults", wintypes.DWORD),
        ("total", wintypes.DWORD),
        ("active", wintypes.DWORD),
        ("terminated", wintypes.DWORD),
    )


class Job:
    def __init__(self, pid: int, interpreter: int, mark: str) -> None:
        # Windows keeps handles within 32 bits, so they pass as plain numbers.
        self.handle: int = kernel.CreateJobObjectW(None, None)
        self.limit(BREAKAWAY_OK | KILL_ON_JOB_CLOSE)
        if process := kernel.OpenProcess(PROCESS_TERMINATE_AND_SET_QUOTA, False, interpreter):
            kernel.AssignProcessToJobObject(self.handle, process)
            kernel.CloseHandle(process)

    def survey(self) -> None:
        pass

    def forget(self) -> None:
        self.limit(BREAKAWAY_OK)
        kernel.CloseHandle(self.handle)

    def end(self) -> None:
        kernel.TerminateJobObject(self.handle, 1)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.count_members() and time.monotonic() < deadline:
            time.sleep(0.005)
        kernel.CloseHandle(self.handle)

    def limit(self, flags: int) -> None:
        limits = Limits(flags=flags)
        size = ctypes.sizeof(limits)
        kernel.SetInformationJobObject(self.handle, EXTENDED_LIMITS, ctypes.byref(limits), size)

    def count_members(self) -> int:
        accounts = Accounts()
        size = ctypes.sizeof(accounts)
        kernel.QueryInformationJobObject(
            self.handle, ACCOUNTING, ctypes.byref(accounts), size, None
        )
        return accounts.active
