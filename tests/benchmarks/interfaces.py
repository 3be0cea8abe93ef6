"""Run a script as `rlike run` would, but through another of rlike's interfaces.

python interfaces.py console|python SCRIPT
"""

import os
import sys
from pathlib import Path


def through_python(script: str) -> str:
    import rlike

    return rlike.Interpreter().run(Path(script).read_text(encoding="utf-8")).text


def through_console(script: str) -> str:
    """Type at the console, in a terminal of its own."""
    import pexpect

    environment = {**os.environ, "RLIKE_HOME": "home", "PROMPT_TOOLKIT_NO_CPR": "1"}
    console = pexpect.spawn(sys.executable, ["-m", "rlike"], env=environment, timeout=None)
    console.expect(">")
    console.send(f'sink("printed"); try(source("{script}", print.eval = TRUE)); sink(); q()\r')
    console.expect(pexpect.EOF)
    console.wait()
    return Path("printed").read_text(encoding="utf-8")


if __name__ == "__main__":
    interface, script = sys.argv[1:]
    print({"python": through_python, "console": through_console}[interface](script), end="")
