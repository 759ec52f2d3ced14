"""Prints what the framework named by its argument sees, as JSON after a marker."""

import sys

sys.path = [entry for entry in sys.path if entry]  # a script elsewhere would not import from the current directory

import importlib.util
import json
import logging
import os
import re
import signal
import tempfile
import threading
import warnings


def end_with_devctl() -> None:
    os.read(0, 1)  # returns when devctl's end of the pipe closes
    os.killpg(0, signal.SIGKILL)


def describe(error: BaseException) -> str:
    return type(error).__name__ + ": " + str(error)


# Each of these fills in the build and its view, and returns the framework's own reasons for seeing no GPU.


def ask_torch(torch: object, build: dict, view: dict) -> list:
    for attribute, vendor in ("xpu", "intel"), ("cuda", "nvidia"), ("hip", "amd"):
        if getattr(torch.version, attribute, None):
            build.update(vendor=vendor, toolkit=str(getattr(torch.version, attribute)))
    if "vendor" not in build and importlib.util.find_spec("intel_extension_for_pytorch"):
        if "xpu" in importlib.import_module("intel_extension_for_pytorch").__version__:  # which adds torch.xpu
            build["vendor"] = "intel"
    if build.get("vendor") in ("nvidia", "amd"):
        backend = torch.cuda
    elif "vendor" in build or "+xpu" in build["version"]:
        backend = torch.xpu
    else:
        view["gpus"] = [{}] if sys.platform == "darwin" and torch.backends.mps.is_available() else []
        return []
    with warnings.catch_warnings(record=True) as caught:
        is_available = backend.is_available()
    if is_available:
        view["gpus"] = [identify(backend.get_device_properties(index)) for index in range(backend.device_count())]
        build["archs"] = list(backend.get_arch_list())
    elif not caught and hasattr(backend, "init"):
        backend.init()  # raises the reason
    return [str(warning.message) for warning in caught]


def identify(properties: object) -> dict:
    gpu = {"uuid": str(getattr(properties, "uuid", ""))}
    place = tuple(getattr(properties, "pci_" + part + "_id", None) for part in ("domain", "bus", "device"))
    if None not in place:
        gpu["pci"] = "%04x:%02x:%02x.0" % place
    return gpu


def ask_jax(jax: object, build: dict, view: dict) -> list:
    reasons = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: reasons.append(describe(record.exc_info[1]) if record.exc_info else record.getMessage())
    logging.getLogger("jax").addHandler(handler)
    view["gpus"] = [{} for device in jax.devices() if device.platform not in ("cpu", "tpu")]
    return reasons


def ask_tensorflow(tensorflow: object, build: dict, view: dict) -> list:
    with tempfile.TemporaryFile() as log:
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)  # its C++ part writes there
        try:
            devices = tensorflow.config.list_physical_devices("GPU") or tensorflow.config.list_physical_devices("XPU")
        finally:
            os.dup2(stderr, 2)
        log.seek(0)
        lines = [line.partition("] ") for line in log.read().decode(errors="replace").splitlines() if "] " in line]
    view["gpus"] = [{} for _ in devices]
    # A library that does not load is only information to it, and the most useful line.
    problems = [text for place, _, text in lines if re.search(r"^[WE]\d| [WE] ", place) or "dlerror" in text]
    return problems or [text for _, _, text in lines[-1:]]


def say(build: dict) -> None:
    print("\ndevctl-answer " + json.dumps(build), flush=True)


def main(name: str) -> None:
    if os.name == "posix":
        threading.Thread(target=end_with_devctl, daemon=True).start()
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would take most of each GPU's memory
    if name == "tensorflow":  # which would keep its reasons to itself
        os.environ.update(TF_CPP_MIN_LOG_LEVEL="0", TF_CPP_VMODULE="dso_loader=1")
    build, view = {}, {}
    spec = importlib.util.find_spec(name)
    if spec and spec.has_location:  # not a mere directory that an uninstall has left
        build.update(path=os.path.dirname(spec.origin), python=sys.executable)
        say(build)
        try:
            module = importlib.import_module(name)
            build["version"], view["imported"] = str(module.__version__), True
            reasons = globals()["ask_" + name](module, build, view)
            if reasons and not view.get("gpus"):
                view["error"] = reasons[0]
        except Exception as error:
            view["error"] = describe(error)
    say(dict(build, view=view))
    os._exit(0)  # a driver's exit handler may hang


main(sys.argv[1])
