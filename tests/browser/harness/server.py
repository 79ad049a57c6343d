"""The real `vpc-widgets` command, run with a throwaway home."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_ADDRESS = re.compile(r"(?P<origin>http://127\.0\.0\.1:\d+)\S*\?token=(?P<token>\w+)")


@dataclass
class Server:
    folder: Path  # notebooks written here can be opened by name
    home: Path
    address: str  # as the command printed it
    origin: str
    token: str
    process: subprocess.Popen
    log: list[str]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def course_server(folder: Path, *options: str) -> Iterator[Server]:
    """Serve the course from `folder`, which gets a copy of the lessons."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / ".jupyter").mkdir()
        shutil.copy(Path(__file__).with_name("server_config.py"), home / ".jupyter/jupyter_server_config.py")
        env = {name: value for name, value in os.environ.items() if not re.match("JUPYTER|IPYTHON", name)}
        env |= {"HOME": scratch, "USERPROFILE": scratch, "PATH": os.defpath}
        env.pop("VPC_WIDGETS_PROGRESS", None)  # progress goes to `folder`, which is a throwaway too
        command = [sys.executable, "-m", "vpc_widgets", f"--dir={folder}", f"--port={free_port()}"]
        process = subprocess.Popen(
            [*command, "--no-browser", *options],
            env=env,
            cwd=home,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            log: list[str] = []
            for line in process.stdout:
                log.append(line)
                if address := _ADDRESS.search(line):
                    break
            else:
                raise RuntimeError(f"The server did not start:\n{''.join(log)}")
            threading.Thread(target=log.extend, args=[process.stdout], daemon=True).start()
            yield Server(folder, home, address[0], address["origin"], address["token"], process, log)
        finally:
            process.terminate()  # Jupyter stops its kernels first
            process.wait(60)
