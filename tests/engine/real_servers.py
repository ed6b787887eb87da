"""Starts the real servers on loopback, with one thread and a window of 1,024 tokens.

    pip install -e '.[dev,servers]'
    WEBIDE_TEST_MODEL=/path/to/smollm2-135m.gguf pytest -m real_server

Put `llama-server` and `ollama` on the PATH, or name them in WEBIDE_LLAMA_SERVER and WEBIDE_OLLAMA.
Both are on conda-forge. Install them in separate environments, or Ollama loads the wrong ggml and
hangs. `-m rpc` also needs `rpc-server`, or WEBIDE_RPC_SERVER, and conda-forge's build has no RPC.
It passed on llama-server build 9222 with the RPC backend of ggml 0.11.1 compiled in.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil

from tests.support.ports import free_port, wait_for_port
from webide.core.errors import Unreachable
from webide.core.setup import ServerChoice
from webide.engine.server import list_models

ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
LLAMA_OPTIONS = "--ctx-size", "1024", "--threads", "1"


def program(name):
    variable = f"WEBIDE_{name.upper().replace('-', '_')}"
    path = os.environ.get(variable) or shutil.which(name)
    assert path, f"Put {name} on the PATH, or name it in {variable}."
    return path


@contextmanager
def listening(command, port, folder, **environment):
    environment = os.environ | ONE_THREAD | {"HOME": str(folder)} | environment
    with (folder / f"{port}.log").open("wb") as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, env=environment)
    try:
        wait_for_port(port, process)
        yield f"127.0.0.1:{port}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


def loaded(url, model=""):
    for _ in range(600):
        with suppress(Unreachable):
            list_models(ServerChoice(url=url))
            return ServerChoice(url=url, model=model)
        time.sleep(0.2)
    raise AssertionError(f"{url} did not load its model.")


@contextmanager
def llama_server(model, folder, *more):
    port = free_port()
    command = [program("llama-server"), "--model", model, "--port", port, *LLAMA_OPTIONS, *more]
    with listening(command, port, folder) as url:
        yield loaded(url)


@contextmanager
def router(model, folder):
    port, models = free_port(), folder / "models"
    models.mkdir()
    for name in ("one", "two"):
        (models / f"{name}.gguf").symlink_to(model)
    command = [program("llama-server"), "--models-dir", models, "--port", port, *LLAMA_OPTIONS]
    with listening(command, port, folder, LLAMA_CACHE=str(folder)) as url:
        yield loaded(url, "two")


@contextmanager
def over_rpc(model, folder):
    with ExitStack() as stack:
        workers = []
        for _ in range(2):
            port = free_port()
            command = [program("rpc-server"), "--host", "127.0.0.1", "--port", port, "--threads", 1]
            workers.append(stack.enter_context(listening(command, port, folder)))
        split = "--rpc", ",".join(workers), "--gpu-layers", 99
        yield stack.enter_context(llama_server(model, folder, *split))


@contextmanager
def ollama(model, folder):
    port, recipe = free_port(), folder / "Modelfile"
    recipe.write_text(f"FROM {model}\nPARAMETER num_thread 1\n")
    settings = {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_NUM_PARALLEL": "2",
        "OLLAMA_NO_CLOUD": "1",
    }
    with listening([program("ollama"), "serve"], port, folder, **settings) as url:
        create = [program("ollama"), "create", "tiny", "--file", recipe]
        subprocess.run(create, env=os.environ | settings, check=True, capture_output=True)
        yield loaded(url, "tiny")


@contextmanager
def llama_cpp_python(model, folder):
    port = free_port()
    command = [sys.executable, "-m", "llama_cpp.server", "--model", model, "--n_ctx", 1024]
    command += ["--host", "127.0.0.1", "--port", port, "--n_threads", 1, "--n_threads_batch", 1]
    with listening(command, port, folder) as url:
        yield loaded(url)
