"""Wrong input gets an R error, never a Python one. RLIKE_FUZZ_SEED=n tries other input."""

import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from rlike import Interpreter, RError
from rlike.library.index import library_exports
from rlike.runtime.builtins import Builtin
from rlike.runtime.signals import Quit
from rlike.values import MISSING, Vector, memory, nesting
from rlike.values.errors import InternalError

SEED = os.environ.get("RLIKE_FUZZ_SEED", "1")
OBJECTS = """
m <- matrix(c(2, 1, 1, 3), 2)
d <- data.frame(x = c(1, 2, 4, 7), y = c(2, 1, 5, 9), g = c("a", "b", "a", "b"))
fit <- lm(y ~ x, d)
"""
AWKWARD = """NULL NA NA_character_ NaN Inf -1 0 2 2.5 1e12 TRUE "" "a" c("a",NA) character()
numeric() 1:3 c(1.5,NA,3) list() list(a=1,b="x") factor(c("a","b")) m matrix(0,0,0) d d[0,]
data.frame() mean y~x quote(a) fit as.Date("2020-01-01")""".split()
TOKENS = r"""x d f 1 2L 1e 0x 1i "a" '\u{' "\0" `` r"(a)" r"-( ( ) [ ] [[ ]] { } , ; <- -> = + - ^
: :: $ @ ~ ! && |> %% % _ \ function(x) if else for in break NULL ... ..1 # “ – é >""".split()
FORMULA_LEAVES = 'x y g . 1 0 2.5 NULL "x" z m I(x^2) poly(x,2) log(x-2) offset(g) mean'.split()
FORMULA_SHAPES = "@+@ @-@ @*@ @:@ @/@ (@)^2 @^@ -@ @%in%@ @|@ (@~@)".split()
ENDLESS = {"Sys.sleep", "repeat", "while"}


def built_ins():
    """Every function's R name and signature, by package."""
    catalogue = Interpreter().session.catalogue
    catalogue.load_plugins()
    found = {}
    for export in [*(export for _, export in library_exports().values()), *catalogue.from_plugins]:
        if export.usage and export.name not in ENDLESS and isinstance(export.load(), Builtin):
            name = f"{export.package}::`{export.name}`"
            found.setdefault(export.package, {})[name] = export.load().signature
    return found


BUILT_INS = built_ins()


def bugs_in(scripts):
    r, bugs = Interpreter(lambda _: None, restricted=True), []
    for code in scripts:
        if "fit" not in r:  # at first, and after rm()
            r.run(OBJECTS)
        try:
            r.run(code)
        except InternalError as error:
            bugs.append(f"{code}: {error.__cause__!r}")
        except (RError, Quit):
            pass
    return bugs


def awkward_call(name, signature, attempt):
    rng = random.Random(f"{SEED} {name} {attempt}")  # a new function changes no other's calls
    arguments = [
        ("" if formal == "..." else f"`{formal}` = ") + rng.choice(AWKWARD)
        for i, (formal, default) in enumerate(zip(signature.names, signature.defaults, strict=True))
        if i == 0 or rng.random() < (0.8 if default is MISSING and i < 3 else 0.1)
    ]
    return f"{name}({', '.join(arguments)})"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("package", BUILT_INS)
def test_awkward_arguments_meet_no_bug(package):
    functions = BUILT_INS[package].items()
    assert bugs_in(awkward_call(*function, n) for function in functions for n in range(3)) == []


def test_jumbled_code_meets_no_bug():
    rng = random.Random(SEED)
    assert bugs_in(" ".join(rng.choices(TOKENS, k=rng.randint(1, 7))) for _ in range(2000)) == []


def test_jumbled_formulas_meet_no_bug():
    rng = random.Random(SEED)

    def side(depth):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(FORMULA_LEAVES)
        return "".join(side(depth - 1) if c == "@" else c for c in rng.choice(FORMULA_SHAPES))

    uses = ["terms({}, data = d)", "predict(lm({}, d), d)", "update(y ~ x, {})", "xtabs({}, d)"]
    assert bugs_in(rng.choice(uses).format(f"y ~ {side(3)}") for _ in range(600)) == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print.toy(1)", "'x' is not an object of class \"toy\""),
        ("first(character())", "first() cannot use an empty 'x'"),
        ("quantile(1:9, digits = 1e12)", "invalid 'digits' argument"),
        ("first(NA_character_)", "'x' cannot contain NA"),
        ('stem(1:9, atom = "a")', "invalid 'atom' argument"),
    ],
)
def test_the_argument_at_fault_is_named(r, code, message):
    def unchecked(x: Vector) -> str:
        return x.data[0].upper()

    for name in ("first", "print.toy"):
        r.session.globals.set(name, Builtin(f"{name}(x)", unchecked))
    assert r.error(code).message == message


def test_a_response_inside_an_interaction_is_named_when_predicting(r):
    error = r.error("predict(lm(mpg ~ wt * mpg, mtcars), mtcars)")
    assert error.message == "cannot predict 'mpg', which is also in an interaction"


def test_a_bug_is_reported_without_pythons_words(r):
    def broken(x: float) -> float:
        return [][0]

    r.session.globals.set("broken", Builtin("broken(x)", broken))
    error = r.error("broken(1)")
    assert isinstance(error, InternalError) and error.message == "rlike failed in broken()"


@pytest.mark.parametrize(
    "code",
    [
        *"numeric(1e7) character(1e7) 1:1e7 seq(0,1,length.out=1e7) rep(1:2,5e6)".split(),
        *"rep(1:2,each=5e6) matrix(0,4e3,4e3) diag(4e3) outer(x,x) x%*%t(x) runif(1e7)".split(),
        *"expand.grid(x,x) strrep('ab',5e7) sample(2,1e7,TRUE) table(x,x) dist(c(x,x))".split(),
        *"x[1e7]<-1 length(x)<-1e7 merge(d,d,by=NULL) merge(d,d,by='k') combn(x,2)".split(),
        *"dplyr::cross_join(d,d) tidyr::expand_grid(a=x,b=x) lm(k~factor(x),d)".split(),
        *"replicate(1e7,1) rep(0,1e7) d[1e7,]<-1 cor(rbind(x,-x))".split(),
    ],
)
def test_a_result_too_large_for_the_memory_is_refused(r, monkeypatch, code):
    monkeypatch.setattr(memory, "_largest_size", lambda: 5e7)
    r.run("x <- 1:4000; d <- data.frame(x, k = 1)")
    assert r.error(code).message.startswith("cannot allocate vector of size")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("f <- function(n) sapply(n, f); f(1)", "nested too deeply"),
        ("(" * 10_000 + "1" + ")" * 10_000, "nested more than 200 deep"),
        ("numeric(1e12)", "cannot allocate"),
        ('terms(formula(paste("y ~ (", paste0("x", 1:40, collapse = "+"), ")^20")))', "20000"),
    ],
    ids=["recursion", "brackets", "memory", "terms"],
)
def test_the_session_outlives_a_refusal(r, code, message):
    assert message in r.error(code).message
    assert r.value("f <- function(n) if (n == 0) 0 else 1 + f(n - 1); f(1000)") == [1000]


@pytest.mark.skipif(sys.platform == "win32", reason="every test there has such a stack")
def test_endless_recursion_is_refused_on_a_stack_the_size_of_windows():
    command = [sys.executable, "-m", "rlike", "-e", "f <- function(n) sapply(n, f); f(1)"]
    done = subprocess.run(["sh", "-c", 'ulimit -s 2000; "$@"', "sh", *command], capture_output=True)
    assert done.returncode == 1 and b"nested too deeply" in done.stderr


def test_a_deeply_nested_list_is_walked_and_freed(r):
    r.run("x <- list(1); for (i in 1:30000) x <- list(x)")
    assert r.value("c(unlist(x), rapply(x, sqrt), object.size(x) > 0)") == [1, 1, 1]
    assert "[1] 1\n" in r.output("x; rm(x)")


@pytest.mark.parametrize(
    "step",
    [
        "x <- structure(list(i, x), class = 'node')",
        "x <- lapply(1, function(k) x)",
        "x$inner <- x",
        "{ node <- list(inner = 0); node$inner <- x; x <- node }",
        "{ node <- list(1); node[[2]] <- x; x <- node }",
    ],
)
def test_python_is_never_left_to_free_a_deep_list_at_once(r, monkeypatch, step):
    keeper = nesting._Keeper()
    monkeypatch.setattr(nesting, "IS_NEEDED", True)
    monkeypatch.setattr(nesting, "_keeper", lambda: keeper)
    r.run(f"for (round in 1:6) {{ x <- list(); for (i in 1:1000) {step} }}; rm(list = ls())")
    assert 700 < len(keeper.lists) < 3000


@pytest.fixture(scope="module")
def reached():
    """What Python itself reports: each use of a path with "secret" in it, program or socket."""
    events = []

    def audit(event, arguments):
        is_file = event.startswith(("open", "os.", "shutil.", "glob.", "pathlib."))
        if is_file and "secret" in repr(arguments) or event.startswith(("socket.", "os.system")):
            events.append((event, arguments))

    sys.addaudithook(audit)
    return events


def calls_with_a_path(name, signature):
    places = {"file", "con", "path", "filename", "description", "from", "to", "input", "name"}
    for formal in places.intersection(signature.names):
        for rest in ("", ", d", ", fit", ', "secret.csv"'):
            yield f'{name}({formal} = "secret.csv"{rest})'


def test_a_forged_part_of_a_plot_reaches_no_python(r):
    part = 'structure(list(name = "qplot", arguments = list(x = "1")), class = c("ggpart", "gg"))'
    code = f"library(ggplot2); ggplot(cars, aes(speed, dist)) + geom_point(position = {part})"
    assert r.error(code).message == "qplot() cannot be used here"


@pytest.mark.filterwarnings("ignore")
def test_restricted_code_reaches_no_file(reached):
    secret = Path("secret.csv")
    secret.write_text("a\n1\n", encoding="utf-8")
    assert reached, "the audit hook sees nothing"
    reached.clear()
    for functions in BUILT_INS.values():
        r = Interpreter(lambda _: None, restricted=True)
        r.run(OBJECTS)
        for name, signature in functions.items():
            for code in calls_with_a_path(name, signature):
                with suppress(RError):
                    r.run(code)
                assert not reached, code
        r.close()
    assert list(Path().iterdir()) == [secret]
