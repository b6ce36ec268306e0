"""Timing a command as its user waits for it."""

import os
import subprocess
import sys
import time
from pathlib import Path

BIN = Path(sys.executable).parent


def seconds(command, folder, cache):
    """Wall time of a new process, imports included, that works in `folder` with this cache."""
    start, environment = time.perf_counter(), os.environ | {"PATHBOOK_CACHE": str(cache)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start
