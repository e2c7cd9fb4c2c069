"""Starting a new Python for a worker, and ending a worker with everything that it has started.

A worker is known by its process id and its scratch folder. The folder's name is also a variable in
its environment, which its programs inherit whatever session they begin and whoever adopts them.
"""

import atexit
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

# Its input closes however its parent ends, kill -9 included. A thread in the worker could not act
# while compiled code holds the interpreter's lock. A worker's line comes again once it has ended.
_GUARD = """
alive = set()
for line in sys.stdin.buffer:
    alive ^= {line}
if alive:
    import site
    site.main()  # put off by -S, as it is most of Python's start
    from bench.workers.processes import end
for line in alive:
    pid, scratch = line.split()
    end(int(pid), bytes.fromhex(scratch.decode()).decode(errors="surrogatepass"))
"""

_guards: list["subprocess.Popen[bytes]"] = []


def start_python(
    code: str, flag: str, handle: int | None = None, **options: Any
) -> "subprocess.Popen[bytes]":
    """Run `code` with our `sys.path`, where Ctrl-C does not reach it. It inherits `handle`.

    multiprocessing would run the user's main script again, and cannot set the environment.
    """
    handles = [] if handle is None else [handle]
    if sys.platform == "win32":
        # Inherited, it passes through a virtual environment's launcher, whose id `Popen` has.
        for each in handles:
            os.set_handle_inheritable(each, True)
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options |= {"pass_fds": handles, "process_group": 0}
    path = [str(Path(place).absolute()) for place in sys.path]
    start = f"import sys; sys.path[:] = {path!a}\n"
    return subprocess.Popen([sys.executable, "-P", flag, "-c", start + code], **options)


def mark(scratch: str) -> str:
    """The variable in a worker's environment. Windows has such names only in capitals."""
    return Path(scratch).name.upper().replace("-", "_")


def guard() -> "subprocess.Popen[bytes]":
    """The process that ends our workers if we cannot. It must be older than they are."""
    if not _guards or _guards[-1].poll() is not None:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "bufsize": 0}
        # Windows would not let anyone remove its working folder.
        _guards.append(start_python(_GUARD, "-S", cwd=Path(sys.executable).anchor, **streams))
    return _guards[-1]


def tell(guard: "subprocess.Popen[bytes]", pid: int, scratch: str) -> None:
    """Say that a worker has started or, the second time, that it has ended."""
    assert guard.stdin
    with suppress(OSError, ValueError):  # the guard has ended
        guard.stdin.write(f"{pid} {scratch.encode(errors='surrogatepass').hex()}\n".encode())


def end(pid: int, scratch: str) -> None:
    """Kill a worker with its descendants, its group and all that bear its mark, and clean up."""
    import psutil

    found: set[Any] = set()
    killed: set[Any] = set()
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        found = {worker, *worker.children(recursive=True)}
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    # Again and again, as one of them may have been starting another.
    while found := (found | _marked(mark(scratch))) - killed:
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        killed |= found
    if sys.platform == "win32":  # until they are gone, their files cannot be removed
        with suppress(psutil.Error):
            psutil.wait_procs(killed, timeout=5)
    shutil.rmtree(scratch, ignore_errors=True)


def _marked(name: str) -> set[Any]:
    import psutil

    found, born = set(), psutil.Process().create_time()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):  # it has ended, or is not the user's
            process = psutil.Process(pid)
            if process.create_time() >= born and name in process.environ():
                found.add(process)
    return found


def _dismiss_guards() -> None:
    while _guards:
        with suppress(subprocess.TimeoutExpired):
            _guards.pop().communicate(timeout=5)


def _disown_guards() -> None:
    """A forked copy must not keep their input open."""
    while _guards:
        if stream := _guards.pop().stdin:
            stream.close()


atexit.register(_dismiss_guards)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_guards)
