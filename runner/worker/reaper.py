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
    def __init__(self, pid: str, parent: str, group: str, started: str) -> None:
        self.pid, self.parent, self.group = int(pid), int(parent), int(group)
        # With the start time, a pid that the system has reused is not taken for its former owner.
        self.started = started


class Tree:
    """A worker and all that it started, found by descent, process group or inherited mark."""

    def __init__(self, leader: int, mark: str) -> None:
        self.leader = leader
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
        return self.mark in read(f"/proc/{process.pid}/environ")

    def end(self) -> None:
        if sys.platform == "win32":
            output_of("taskkill", "/T", "/F", "/PID", str(self.leader))
            return
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (pids := self.survey()) and time.monotonic() < deadline:
            for pid in pids:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.005)


def living_processes() -> list[Process]:
    if sys.platform == "win32":
        return []
    if sys.platform != "linux":
        listing = output_of("ps", "-axo", "stat=,pid=,ppid=,pgid=,lstart=")
        rows = [line.split(None, 4) for line in listing.decode().splitlines()]
    else:
        rows = [row for pid in os.listdir("/proc") if pid.isdigit() and (row := status_of(pid))]
    return [Process(*fields) for state, *fields in rows if not state.startswith("Z")]


def status_of(pid: str) -> list[str] | None:
    fields = read(f"/proc/{pid}/stat").rpartition(b")")[2].decode().split()
    return [fields[0], pid, fields[1], fields[2], fields[19]] if fields else None


def read(file: str) -> bytes:
    """Empty if the process has ended, or is another user's."""
    with contextlib.suppress(OSError), open(file, "rb") as opened:
        return opened.read()
    return b""


def output_of(*command: str) -> bytes:
    import subprocess

    return subprocess.run(command, capture_output=True).stdout


def main() -> None:
    trees: dict[int, Tree] = {}
    try:
        for line in sys.stdin:
            request = json.loads(line)
            call, pid = request["call"], request["params"]["pid"]
            if call == "watch":
                trees[pid] = Tree(pid, request["params"]["mark"])
            elif call == "forget":
                trees.pop(pid, None)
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
