"""JupyterLab, set up for the course."""

import os
import secrets
import signal
from pathlib import Path

from jupyterlab.labapp import LabApp

from .folder import STATE
from .lessons import FIRST_LESSON

# LabApp's options wherever the course is served: its own defaults, and no request to the outside.
LAB_OPTIONS = {
    "app_settings_dir": str(Path(__file__).with_name("lab_settings")),
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly",
    "news_url": None,
}


def serve(folder: Path, *, port: int | None, open_browser: bool) -> None:
    """Serve `folder` to this machine alone, until Ctrl-C."""
    token = secrets.token_hex(24)
    first_page = f"/lab/tree/{FIRST_LESSON}"
    lab_options = LAB_OPTIONS | {
        "default_url": first_page,
        "log_level": "ERROR",
        # JupyterLab writes to both, and the user's own layout and settings are not ours to change.
        "user_settings_dir": folder / STATE / "settings",
        "workspaces_dir": folder / STATE / "workspaces",
    }
    # Given as command-line options, these win over the user's configuration files. The server runs
    # in this process, so the token shows in no list of processes.
    argv = [
        *(f"--LabApp.{name}={value}" for name, value in lab_options.items()),
        f"--IdentityProvider.token={token}",
        "--LanguageServerManager.autodetect=False",  # the search starts other programs, to no use here
        "--MappingKernelManager.transport_encryption=auto",  # or each kernel prints an alarming warning
        "--ServerApp.allow_root=True",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.log_level=ERROR",
        f"--ServerApp.open_browser={open_browser}",
        f"--ServerApp.root_dir={folder}",
        f"--ContentsManager.preferred_dir={folder}",
    ]
    if port is not None:
        argv += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
    # A "python3" kernel that the user registered for another environment would lack this package.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    try:
        server = LabApp.initialize_server(argv=argv)
    except SystemExit as stop:
        raise OSError(
            "JupyterLab did not start, for the reason above. If a port is not available, "
            "choose another with --port or leave that option out."
        ) from stop

    def announce() -> None:
        print(
            f"Your lessons are in {folder}\n"
            f"The course is at {server.connection_url.rstrip('/')}{first_page}?token={token}\n"
            "Keep this window open while you work. Press Ctrl-C here to stop.",
            flush=True,
        )

    # Jupyter would ask for confirmation in a terminal, and elsewhere leave without stopping the kernels.
    signal.signal(signal.SIGINT, lambda *_: server.stop(from_signal=True))
    server.io_loop.add_callback(announce)
    server.start()
