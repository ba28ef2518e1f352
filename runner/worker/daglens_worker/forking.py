"""Makes a new worker by forking this one. Linux only: the runner reaches it through /proc."""

from __future__ import annotations

import os
import sys

from daglens_worker import finalizers, heap, sharing
from daglens_worker.channel import Json, channel

# The runner's ends of new pipes, held until it has opened them.
_held: set[int] = set()
is_fork = False


def fork() -> Json:
    """Returns the child's pid and pipes. In the child itself, the pid is 0."""
    global is_fork
    requests_in, requests_out = os.pipe()
    replies_in, replies_out = os.pipe()
    output_in, output_out = os.pipe()
    far_ends = [requests_out, replies_in, output_in]
    _held.update(far_ends)
    sys.stdout.flush()
    sys.stderr.flush()
    finalizers.freeze()
    heap.fill_noted_gaps()
    if pid := os.fork():
        release([requests_in, replies_out, output_out])
        return {"pid": pid, "pipes": far_ends}

    is_fork = True
    os.setsid()
    os.dup2(output_out, 1)
    os.dup2(output_out, 2)
    release([*_held, output_out])
    channel.open(requests_in, replies_out)
    sharing.after_fork()
    return {"pid": 0, "pipes": []}


def release(pipes: list[int]) -> None:
    for descriptor in pipes:
        _held.discard(descriptor)
        os.close(descriptor)


def reap(pid: int) -> Json | None:
    """How the child ended, or None while it lives."""
    ended, status = os.waitpid(pid, os.WNOHANG)
    if not ended:
        return None
    if os.WIFSIGNALED(status):
        return {"signal": os.WTERMSIG(status)}
    return {"code": os.WEXITSTATUS(status)}
