"""The survey: each line of each file in survey/ is a job, timed at a small and a large size.

A job that takes GNU R more than 50 ms may take rlike at most twice as long.
"""

import math
from pathlib import Path

from engines import Rivals, print_header, print_row, run

HERE = Path(__file__).parent
TOPICS = {path.stem: path for path in sorted(HERE.glob("survey/*.R"))}
SIZES = (1_000, 1_000_000)
NOTICEABLE_SECONDS, SLOWEST_RATIO = 0.05, 0.5

# The best of up to three calls. The small size comes first, and so pays for the imports.
TIMER = """
time_job <- function(job) {
  seconds <- c()
  while (length(seconds) < 3 && (n <= 1000 || sum(seconds) < 0.5)) {
    set.seed(1)
    started <- as.numeric(Sys.time())
    worked <- tryCatch({ suppressWarnings(job()); TRUE }, error = function(e) FALSE)
    seconds <- c(seconds, if (worked) as.numeric(Sys.time()) - started else Inf)
  }
  cat("\\nseconds:", min(seconds), "\\n")
}
"""


def survey(rivals: Rivals, topics: list[str]) -> list[str]:
    """Print the table, and return what fell short."""
    columns = (f"{engine} at {n:,} (ms)" for n in SIZES for engine in ("R", "rlike"))
    print_header("Job", *columns)
    shortfalls = []
    for topic in topics:
        jobs = TOPICS[topic].read_text(encoding="utf-8").splitlines()
        theirs, ours = (time_jobs(engine, jobs) for engine in rivals)
        for job in jobs:
            pairs = list(zip(theirs[job], ours[job], strict=True))
            print_row(f"`{job}`", *(f"{1000 * seconds:.2f}" for pair in pairs for seconds in pair))
            if any(falls_short(*pair) for pair in pairs):
                shortfalls.append(f"`{job}` fails, or takes more than twice as long as in R")
    return shortfalls


def time_jobs(engine: list[str], jobs: list[str]) -> dict[str, list[float]]:
    """Each job's seconds at each size, which are infinite if it fails."""
    inputs = (HERE / "inputs.R").read_text(encoding="utf-8")
    calls = "".join(f"time_job(function() {{ {job} }})\n" for job in jobs)
    output = run(engine, TIMER + "".join(f"n <- {n}\n{inputs}{calls}" for n in SIZES)).output
    timings = [line.split()[1] for line in output.splitlines() if line.startswith("seconds:")]
    return {job: list(map(float, timings[k :: len(jobs)])) for k, job in enumerate(jobs)}


def falls_short(theirs: float, ours: float) -> bool:
    return math.isinf(ours) or theirs > NOTICEABLE_SECONDS and theirs / ours < SLOWEST_RATIO
