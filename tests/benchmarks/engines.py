"""Running an R script in GNU R or in rlike, as a whole process in a folder of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TABLES = ROOT / "rlike" / "library" / "datasets" / "course"
_THROUGH = [sys.executable, str(Path(__file__).with_name("interfaces.py"))]
INTERFACES = {
    "script": [sys.executable, "-m", "rlike", "run"],
    "console": [*_THROUGH, "console"],
    "python": [*_THROUGH, "python"],
}
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss


class Rivals(NamedTuple):
    """The commands that run a script."""

    gnu_r: list[str]
    rlike: list[str]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(engine: list[str], source: str) -> Run:
    """Raises CalledProcessError, with the script's messages, if the script fails."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # users' machines keep bytecode
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(TABLES, folder, dirs_exist_ok=True)
        script, out, err = (Path(folder, name) for name in ("script.R", "stdout", "stderr"))
        script.write_text(source, encoding="utf-8")
        with out.open("wb") as stdout, err.open("wb") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(
                [*engine, script.name], cwd=folder, env=environment, stdout=stdout, stderr=stderr
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            said = err.read_text(encoding="utf-8")
            raise subprocess.CalledProcessError(process.returncode, engine, stderr=said)
        return Run(seconds, usage.ru_maxrss / MEGABYTE, out.read_text(encoding="utf-8"))


def print_row(*cells: object) -> None:
    print("|", " | ".join(str(cell).replace("|", r"\|") for cell in cells), "|", flush=True)


def print_header(first: str, *numeric: str) -> None:
    print_row(first, *numeric)
    print("|---|" + "--:|" * len(numeric))
