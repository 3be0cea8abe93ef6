"""The race: each script in cases/ must beat GNU R by the factor on its first line.

A case builds its input and defines `work()`, which is timed from within the script, after one
warm-up call. A case named process-* is timed from outside, start-up included.
"""

import math
import re
import statistics
from pathlib import Path

from engines import Rivals, Run, print_header, print_row, run

CASES = {path.stem: path for path in sorted(Path(__file__).with_name("cases").glob("*.R"))}
TIMER = """
result <- work()
seconds <- numeric({runs})
for (run in seq_along(seconds)) {{
  started <- as.numeric(Sys.time())
  result <- work()
  seconds[run] <- as.numeric(Sys.time()) - started
}}
cat("\\n", median(seconds), format(result, digits = 12), "\\n")
"""


def race(rivals: Rivals, names: list[str], scale: float, seed: int, runs: int) -> list[str]:
    """Print the table, and return what fell short."""
    print_header("Case", "R (s)", "rlike (s)", "Ratio", "Target", "R (MB)", "rlike (MB)")
    ratios, shortfalls = [], []
    for name in names:
        case = CASES[name].read_text(encoding="utf-8")
        source = f"N <- {scale}\nSEED <- {seed}\nset.seed(SEED)\n{case}"
        measure = time_process if name.startswith("process-") else time_work
        theirs, ours = (measure(engine, source, runs) for engine in rivals)
        ratio, target = theirs.seconds / ours.seconds, setting(case, "target", 2)
        times = f"{theirs.seconds:.3f}", f"{ours.seconds:.3f}", f"{ratio:.2f}", f"{target:g}"
        print_row(name, *times, round(theirs.megabytes), round(ours.megabytes))
        ratios.append(ratio)
        if not agree(theirs.output, ours.output, setting(case, "tolerance", 1e-4)):
            shortfalls.append(f"{name} disagrees with R")
        elif ratio < target:
            shortfalls.append(f"{name} misses its target")
    print(f"\nThe geometric mean of the ratios is {statistics.geometric_mean(ratios):.1f}.")
    return shortfalls


def time_process(engine: list[str], source: str, runs: int) -> Run:
    run(engine, source)  # fills the caches
    return statistics.median_high(run(engine, source) for _ in range(runs))


def time_work(engine: list[str], source: str, runs: int) -> Run:
    whole = run(engine, source + TIMER.format(runs=runs))
    seconds, result = whole.output.split()[-2:]
    return Run(float(seconds), whole.megabytes, result)


def setting(case: str, name: str, default: float) -> float:
    found = re.search(rf"^# {name}: (\S+)", case, re.MULTILINE)
    return float(found[1]) if found else default


def agree(theirs: str, ours: str, tolerance: float) -> bool:
    try:
        return math.isclose(float(theirs), float(ours), rel_tol=tolerance)
    except ValueError:
        return theirs.split() == ours.split()
