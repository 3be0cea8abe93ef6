"""Set rlike up in .venv beside this file, and start it. Needs only Python and pip.

python run.py            open the console
python run.py test       run the tests; further arguments go to pytest
python run.py quiz ...   any other rlike command
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout, unless that was done for this folder, Python and pyproject.toml."""
    stamp = VENV / f"installed{extras}"
    wanted = ascii([ROOT, sys.version_info[:2]]).encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting rlike up. This takes a minute or two, once.", file=sys.stderr)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as problem:
        sys.exit(f"Cannot set rlike up: {problem}\nIs this a folder that you can write to?")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the console to handle
    return subprocess.call([PYTHON, "-P", "-m", "rlike", *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("rlike needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
