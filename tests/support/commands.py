"""Runs many `shirube` commands in one process. A new process would spend three seconds on imports for each."""

import io
import json
import subprocess
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path


class CommandProcess:
    def __init__(self, *, env, cwd):
        self._lock = threading.Lock()
        checkout = str(Path(__file__).parents[2])
        script = f"import sys; sys.path.insert(0, {checkout!r}); from {__name__} import answer; answer()"
        self._process = subprocess.Popen(
            [sys.executable, "-c", script], env=env, cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def run(self, *args):
        """The command's standard output."""
        result = self.attempt(*args)
        assert not result.returncode, result.stderr
        return result.stdout

    def attempt(self, *args):
        with self._lock:
            print(json.dumps(args), file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
        assert line, f"shirube {args[0]} crashed. See the captured standard error."
        return subprocess.CompletedProcess(args, *json.loads(line))

    def close(self):
        self._process.communicate(timeout=60)


def answer():
    from shirube_site.cli import main

    for line in sys.stdin:
        sys.argv[1:] = json.loads(line)
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
            try:
                status = main()
            except SystemExit as stopped:
                status = stopped.code
        print(json.dumps([status, output.getvalue(), errors.getvalue()]), flush=True)
