"""Writing a file so that it is never seen half written."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """After Ctrl-C, a full disk or a power cut, `path` holds either its old content or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
