"""Writing a file so that it is never seen half written."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """After Ctrl-C or a full disk, `path` holds either its old content or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
