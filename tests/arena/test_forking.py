import subprocess
import sys

import psutil
import pytest

from tests.support import until

PARENT = """
import os, signal
from arena.system import Fork
Fork(lambda: print(os.getpid(), flush=True) or signal.pause())
signal.pause()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a child")
def test_a_fork_ends_with_its_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()

    def has_ended():
        try:
            return psutil.Process(child).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended, 10)
