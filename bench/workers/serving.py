"""What a worker process does: load one family of methods, and fit them to the data it is sent."""

import gc
import os
import pickle
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ..errors import InputError
from ..methods.in_context import load_wrapper
from ..methods.inputs import Inputs, digest, file_digest
from ..methods.loading import load_ours, load_watched
from ..methods.method import FitError, Loaded, Method, end_stray_child
from ..methods.recorder import Recorder
from ..methods.targets import Target
from ..networks import Graph
from .memory import Meter, Use

REST_SECONDS = 30.0  # how long a worker without work waits for more


class Load(NamedTuple):
    """Answered with a Loaded for each method, or with an exception."""

    methods: list[Method]
    progress: bool = False
    files: dict[str, bytes] | None = None  # by path, for a machine that may lack them
    is_timed: bool = False


class Fits(NamedTuple):
    """Answered with an Answer for each call: a method's key, and what that method is told."""

    X: Any
    seed: int
    calls: list[tuple[str, Any]]
    options: dict[str, Any]
    with_model: bool


@dataclass
class Answer:
    """A fit as it travels between processes. It has either a graph or a failure."""

    seconds: float
    failure: FitError | None = None
    graph: Graph | None = None
    order: tuple[int, ...] | None = None
    probabilities: Graph | None = None
    partly_directed: bool = False
    inputs: Inputs | None = None  # on the wire, None if they are as at the last answer
    model: bytes | None = None  # pickled
    in_context: Any = None  # see Estimate
    memory: Use | None = None
    peak_memory: float | None = None  # in megabytes, from `memory` and the parent's samples


def serve(pipe: Connection, scratch: Path) -> None:
    """Answer requests until the pipe closes. The request None says that there may be no more.

    Before an answer, True and then False may be sent round work that is not the method's own.
    """
    if sys.platform != "win32":  # a method's own children must not keep the pipe open after a crash
        os.set_inheritable(pipe.fileno(), False)
        os.register_at_fork(after_in_child=pipe.close)
    else:
        os.set_handle_inheritable(pipe.fileno(), False)
    server = _Server(scratch, pipe.send)
    with suppress(EOFError, ConnectionError):
        while True:
            request = pipe.recv()
            if isinstance(request, Load):
                with _telling_of_compiling(pipe) if request.is_timed else nullcontext():
                    loaded = server.load(request)
                pipe.send(loaded)
            elif isinstance(request, Fits):
                for key, told in request.calls:
                    pipe.send(server.fit(key, told, request))
            elif not pipe.poll(REST_SECONDS):
                return


@contextmanager
def _telling_of_compiling(pipe: Connection) -> Iterator[None]:
    """Compiling our kernels is not the method's import, and may take longer."""
    listening = {os.getpid()}

    def tell(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "bench.compiling" and os.getpid() in listening:
            pipe.send(*arguments)

    sys.addaudithook(tell)
    yield
    listening.clear()  # a hook cannot be removed


class _Server:
    def __init__(self, scratch: Path, stop_clock: Callable[[bool], None]) -> None:
        self._stop_clock = stop_clock
        self._scratch = scratch.resolve()  # as the working folder and a program's files are
        self._methods: dict[str, Method] = {}
        self._target: Target | None = None
        self._recorder: Recorder | None = None
        self._meter = Meter()
        _show_each_warning_once()
        gc.set_threshold(2000)  # Python's usual pace, whatever the parent's: fits hold large arrays

    def load(self, request: Load) -> list[Loaded] | Exception:
        pid, methods = os.getpid(), request.methods
        self._methods |= {method.key: method for method in methods}
        try:
            if methods[0].ours:
                found = [load_ours(method, request.progress) for method in methods]
            else:
                found = load_watched(methods, self._watch(request), request.progress)
        except InputError as error:
            return InputError(str(error))
        except Exception:
            return RuntimeError(f"A worker failed.\n{traceback.format_exc()}")
        finally:
            end_stray_child(pid, None)
        if bars := getattr(sys.modules.get("tqdm"), "tqdm", None):
            bars.set_lock(threading.RLock())  # its own is a semaphore, leaked when we are killed
        gc.freeze()  # or one unlucky fit would be charged for a sweep over every library's objects
        for method, loaded in zip(methods, found, strict=True):
            method.loaded = loaded
        return found

    def fit(self, key: str, told: Any, request: Fits) -> Answer:
        method, X = self._methods[key], request.X
        is_real = "table_rows" in request.options
        needs_wrapper = is_real or (method.lags and not method.ours)
        if needs_wrapper and not load_wrapper.cache_info().currsize:
            self._stop_clock(True)
            load_wrapper()
            self._stop_clock(False)
        if (
            not is_real
            and isinstance(X, np.ndarray)
            and not method.allows_nan
            and np.isnan(X).any()
        ):
            X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
        if self._recorder:
            self._recorder.begin_fit()
        # Windows does not count the CPU time of a process's children.
        clock = time.perf_counter if method.settings.command and os.name == "nt" else _cpu_seconds
        self._meter.start()
        start = clock()
        outcome = method.fit(X, request.seed, told=told, **request.options)
        seconds, memory = clock() - start, self._meter.stop()
        inputs = self._recorder.news() if self._recorder else None
        if isinstance(outcome, FitError):
            return Answer(seconds, outcome, inputs=inputs)
        graph = outcome.graph, outcome.order, outcome.probabilities, outcome.partly_directed
        in_context = outcome.in_context if request.with_model else None
        model = (
            _pickled(outcome.model) if request.with_model and outcome.model is not None else None
        )
        return Answer(seconds, None, *graph, inputs, model, in_context, memory)

    def _watch(self, request: Load) -> Recorder:
        """The code is imported once, however many settings of it come."""
        first = request.methods[0]
        if not (self._recorder and self._target):
            self._target = first.target
            mirror = self._move_in(first, request.files) if request.files is not None else ""
            os.chdir(first.target.folder)
            if first.settings.command:  # so that a stopped fit's files go with the worker
                (self._scratch / "tmp").mkdir()
                tempfile.tempdir = str(self._scratch / "tmp")
            sources = first.loaded.sources if first.loaded else {}
            self._recorder = Recorder(sources, self._scratch / "children", mirror)
        for method in request.methods:
            method.target = self._target
        return self._recorder

    def _move_in(self, method: Method, files: dict[str, bytes]) -> str:
        """On another machine: copy the user's files, unless they are there. Returns where to."""
        target, mirror = method.target, self._scratch / "files"
        is_shared = target.folder.is_dir() and all(
            file_digest(Path(file)) == digest(contents) for file, contents in files.items()
        )

        def moved(path: str | Path) -> Path:
            return Path(path) if is_shared else mirror.joinpath(*Path(path).parts[1:])

        for file, contents in () if is_shared else files.items():
            moved(file).parent.mkdir(parents=True, exist_ok=True)
            moved(file).write_bytes(contents)
            moved(file).chmod(0o700)  # it may be a command's script
        target.file, target.folder = target.file and moved(target.file), moved(target.folder)
        target.folder.mkdir(parents=True, exist_ok=True)
        theirs = method.loaded.search_path if method.loaded else []
        sys.path += [str(moved(place)) for place in theirs if moved(place).is_dir()]
        return "" if is_shared else str(mirror)


def _pickled(model: Any) -> bytes:
    """The model itself, or else those of its attributes that can be pickled."""
    with suppress(Exception):
        return bytes(cloudpickle.dumps(model))
    attributes = {}
    for name in dir(model):
        with suppress(Exception):
            if name[0] != "_" and not callable(value := getattr(model, name)):
                attributes[name] = pickle.loads(cloudpickle.dumps(value))
    return bytes(cloudpickle.dumps(SimpleNamespace(**attributes)))


def _cpu_seconds() -> float:
    """Programs that the method has run and waited for count too."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _show_each_warning_once() -> None:
    """Python's own once-only filter forgets whenever a library uses catch_warnings."""
    show, seen = warnings.showwarning, set()

    def show_once(message: Any, category: Any, filename: str, lineno: int, *rest: Any) -> None:
        if (filename, lineno) not in seen:
            seen.add((filename, lineno))
            show(message, category, filename, lineno, *rest)

    warnings.showwarning = show_once  # type: ignore[assignment]
