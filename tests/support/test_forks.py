"""A child that is forked while another thread is at work can still do that work itself."""

import subprocess
import sys

from sparselife.support.forks import cached_property
from tests.systems import needs_posix

FORKS = """
import os, signal, sys, threading, time
import sparselife as sl
from sparselife.support import forks

parent, has_begun = os.getpid(), threading.Event()

def linger():
    if os.getpid() == parent and threading.current_thread() is not threading.main_thread():
        has_begun.set()
        time.sleep(0.2)

def fork_during(work):
    has_begun.clear()
    thread = threading.Thread(target=work)
    thread.start()
    has_begun.wait()
    if not os.fork():
        signal.alarm(20)
        work()
        os._exit(0)
    print(work.__name__, os.wait()[1])
    thread.join()

class Slow:
    @forks.cached_property
    def value(self):
        linger()

def caching():
    Slow().value

def importing():
    import sparselife.slow

def calling_llvm():
    llvm.get_process_triple()

fork_during(caching)
sl.__path__.append(".")
fork_during(importing)
from sparselife.jit.loader import llvm
llvm.ffi.register_lock_callback(linger, lambda: None)
fork_during(calling_llvm)
"""


@needs_posix
def test_a_forked_child_inherits_no_lock_of_another_thread(tmp_path):
    (tmp_path / "slow.py").write_text("import __main__; __main__.linger()")
    done = subprocess.run([sys.executable, "-c", FORKS], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"caching 0\nimporting 0\ncalling_llvm 0\n", done.stderr


def test_a_cached_property_is_computed_once_for_each_instance():
    class Box:
        @cached_property
        def content(self):
            return object()

    first, second = Box(), Box()
    assert first.content is first.content is not second.content
