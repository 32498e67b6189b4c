"""A virtual environment in the user's cache, for the scripts that need packages from PyPI."""

import os
import subprocess
import sys
import venv
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FOLDER = (CACHE / "tilecount" / "peers").resolve()


def require(*packages: str) -> None:
    """Install the packages in the environment, and start the running script again inside it."""
    if Path(sys.prefix).resolve() == FOLDER:
        return
    python = FOLDER / "bin" / "python"
    if not python.exists():
        venv.create(FOLDER, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages], check=True)
    os.execv(python, [str(python), *sys.argv])
