"""Tying a child's life to its parent's, so that even `kill -9` leaves nothing running."""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1

_libc = ctypes.CDLL(None, use_errno=True)


def end_with_parent(parent: int, signum: signal.Signals) -> None:
    """Call in a new child: the kernel sends it `signum` when the thread that forked it ends. Only Linux can."""
    if sys.platform == "linux" and _libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signum)) != 0:
        raise OSError(ctypes.get_errno(), "prctl(PR_SET_PDEATHSIG) failed")
    if os.getppid() != parent:  # It died before the request was made.
        os._exit(1)


def end_descendants_with_parents() -> None:
    """Have every process forked from this one, at any depth, killed when its parent ends."""
    forking = os.getpid()

    def note_parent() -> None:
        nonlocal forking
        forking = os.getpid()

    os.register_at_fork(before=note_parent, after_in_child=lambda: end_with_parent(forking, signal.SIGKILL))
