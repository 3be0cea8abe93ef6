"""Time rlike beside GNU R, and print a Markdown table. Exits 1 if anything falls short.

    python tests/benchmarks RSCRIPT race [CASE ...]
    python tests/benchmarks RSCRIPT survey [TOPIC ...]

It needs Linux or macOS, an idle machine, and an R that has the packages which the scripts load.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from engines import INTERFACES, Rivals
from race import CASES, race
from survey import TOPICS, survey


def main() -> int:
    parser = argparse.ArgumentParser(
        "benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rscript", help="the path of GNU R's Rscript")
    parser.add_argument("suite", choices=["race", "survey"])
    parser.add_argument("names", nargs="*", help="cases or topics; by default, all")
    parser.add_argument("--through", choices=INTERFACES, default="script", help="how rlike is run")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the race's inputs")
    parser.add_argument("--seed", type=int, default=1, help="changes the race's inputs")
    parser.add_argument("--runs", type=int, default=3, help="the race takes the median of these")
    args = parser.parse_args()

    program, known = shutil.which(args.rscript), CASES if args.suite == "race" else TOPICS
    if program is None:
        parser.error(f"{args.rscript} is not a program")
    if not set(args.names) <= set(known):
        parser.error(f"choose from {', '.join(known)}")
    rivals = Rivals([str(Path(program).absolute())], INTERFACES[args.through])
    names = args.names or list(known)
    try:
        if args.suite == "race":
            shortfalls = race(rivals, names, args.scale, args.seed, args.runs)
        else:
            shortfalls = survey(rivals, names)
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure}\n{failure.stderr}")
    print("", *(f"- {shortfall}." for shortfall in shortfalls), sep="\n")
    return 1 if shortfalls else 0


sys.exit(main())
