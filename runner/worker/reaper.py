"""Ends process trees: on request, and all that it watches when the runner dies.

It is a program of its own, with nothing but the standard library, so that it outlives the rest.
It idles for as long as the runner does, so it imports as little as it can.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys
import time

# A process stuck in the kernel cannot be killed, and must not hold a cancellation up for ever.
PATIENCE_SECONDS = 5


class Process:
    def __init__(self, pid: str, parent: str, group: str, started: str, shown: str = "") -> None:
        self.pid, self.parent, self.group = int(pid), int(parent), int(group)
        # With the start time, a pid that the system has reused is not taken for its former owner.
        self.started = started
        self.shown = shown

    def variables(self) -> bytes:
        return os.fsencode(self.shown) or read(f"/proc/{self.pid}/environ")


class Tree:
    """A worker and all that it started, found by descent, process group or inherited mark."""

    def __init__(self, pid: int, interpreter: int, mark: str) -> None:
        self.leader = pid
        self.mark = f"DAGLENS_PROCESS={mark}".encode()
        self.seen: set[tuple[int, str]] = set()

    def survey(self) -> set[int]:
        """Remembers the members, since descent cannot be traced once a parent has ended."""
        processes = living_processes()
        found = {p for p in processes if self.is_member(p)}
        while True:
            pids = {p.pid for p in found}
            children = {p for p in processes if p.parent in pids} - found
            if not children:
                self.seen |= {(p.pid, p.started) for p in found}
                return pids
            found |= children

    def is_member(self, process: Process) -> bool:
        if process.group == self.leader or (process.pid, process.started) in self.seen:
            return True
        return self.mark in process.variables()

    def forget(self) -> None:
        pass

    def end(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (pids := self.survey()) and time.monotonic() < deadline:
            for pid in pids:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.005)


def living_processes() -> list[Process]:
    if sys.platform == "linux":
        rows = [row for pid in os.listdir("/proc") if pid.isdigit() and (row := status_of(pid))]
    else:
        rows = rows_of_ps()
    return [Process(*fields) for state, *fields in rows if not state.startswith("Z")]


def rows_of_ps() -> list[list[str]]:
    """With `e`, a command is followed by its variables. A line break in those may start a line."""
    import re
    import subprocess

    command = ["/bin/ps", "axeww", "-o", "stat=", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]
    command += ["-o", "lstart=", "-o", "command="]
    listing = subprocess.run(command, capture_output=True, env={"LC_ALL": "C"}).stdout
    row = r"(?m)^ *(\S+) +(\d+) +(\d+) +(\d+) +(\w+ \w+ +\d+ [\d:]+ \d+) +(.+)"
    return [list(fields) for fields in re.findall(row, os.fsdecode(listing))]


def status_of(pid: str) -> list[str] | None:
    fields = read(f"/proc/{pid}/stat").rpartition(b")")[2].decode().split()
    return [fields[0], pid, fields[1], fields[2], fields[19]] if fields else None


def read(file: str) -> bytes:
    """Empty if the process has ended, or is another user's."""
    with contextlib.suppress(OSError), open(file, "rb") as opened:
        return opened.read()
    return b""


if sys.platform == "win32":
    sys.path.append(os.path.dirname(__file__))
    from windows_job import Job as Family
else:
    Family = Tree


def main() -> None:
    trees: dict[int, Family] = {}
    try:
        for line in sys.stdin:
            request = json.loads(line)
            call, pid = request["call"], request["params"]["pid"]
            if call == "watch":
                trees[pid] = Family(**request["params"])
            elif call == "forget" and pid in trees:
                trees.pop(pid).forget()
            elif call == "survey" and pid in trees:
                trees[pid].survey()
            elif call == "end" and pid in trees:
                trees.pop(pid).end()
            print(json.dumps({"id": request["id"], "result": None}), flush=True)
    finally:
        for tree in trees.values():
            tree.end()


if __name__ == "__main__":
    main()
