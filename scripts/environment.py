"""A virtual environment for the scripts that need packages from PyPI."""

import os
import subprocess
import sys
import venv
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / ".venv"


def require(*packages: str) -> None:
    """Install the packages there, and start the running script again inside it."""
    if Path(sys.prefix).resolve() == FOLDER:
        return
    python = FOLDER / "bin" / "python"
    if not python.exists():
        venv.create(FOLDER, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages], check=True)
    os.execv(python, [str(python), *sys.argv])
