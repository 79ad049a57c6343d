"""A real JupyterHub on loopback, in a throwaway folder."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from vpc_widgets.course.folder import DEFAULT_FOLDER

SECONDS_TO_START = 60


@dataclass
class Hub:
    origin: str
    folder: Path
    passwords: dict[str, str]
    process: psutil.Popen

    def course_folder(self, name: str) -> Path:
        return self.folder / "home" / name / DEFAULT_FOLDER.name

    def learner_processes(self) -> dict[str, list[psutil.Process]]:
        """Each learner's server and kernels."""
        children = {child.environ().get("JUPYTERHUB_USER"): child for child in self.process.children()}
        return {name: [server, *server.children(recursive=True)] for name, server in children.items() if name}

    def logged_errors(self) -> list[str]:
        """Of the hub, the proxy, and every server and kernel."""
        log = (self.folder / "hub.log").read_text("utf-8")
        return re.findall(r"^(?:\[[EC] |Traceback).*", log, re.M)


@contextmanager
def running_hub(names: list[str]) -> Iterator[Hub]:
    passwords = {name: secrets.token_hex(16) for name in names}
    public, api, proxy = (f"http://127.0.0.1:{port}" for port in _free_ports(3))
    command = [
        *(sys.executable, "-m", "jupyterhub"),
        f"--config={Path(__file__).with_name('classroom_hub_config.py').absolute()}",
        f"--JupyterHub.port={public.rpartition(':')[2]}",
        f"--JupyterHub.hub_bind_url={api}",
        f"--ConfigurableHTTPProxy.api_url={proxy}",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "learners.txt").write_text("\n".join(names), "utf-8")
        (folder / "passwords.json").write_text(json.dumps(passwords), "utf-8")
        # The proxy is beside this Python, whose environment may not have been activated.
        env = {"HOME": scratch, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])}
        with (folder / "hub.log").open("wb") as log:
            process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=subprocess.STDOUT)
        try:
            _wait_until_up(process, folder / "hub.log")
            yield Hub(public, folder, passwords, process)
        except Exception:
            print(
                "The end of the hub's log:", (folder / "hub.log").read_text("utf-8")[-3000:], file=sys.stderr
            )
            raise
        finally:
            _stop(process)


def _wait_until_up(hub: psutil.Popen, log: Path) -> None:
    """By its log: a request that comes too early makes the proxy log an error."""
    end = time.monotonic() + SECONDS_TO_START
    while b"JupyterHub is now running" not in log.read_bytes():
        if hub.poll() is not None or time.monotonic() > end:
            raise OSError("The hub did not start. It needs the bench extra: pip install -e '.[bench]'")
        time.sleep(0.2)


def _free_ports(count: int) -> list[int]:
    with ExitStack() as held:  # all at once, so that they differ
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def _stop(hub: psutil.Popen) -> None:
    """The hub stops what it started. Whatever outlasts that is killed."""
    with suppress(psutil.NoSuchProcess):
        started = [hub, *hub.children(recursive=True)]
        hub.terminate()
        psutil.wait_procs([hub], timeout=30)
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
