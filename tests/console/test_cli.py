import io
import subprocess
import sys
from pathlib import Path

import pytest

from rlike.console.cli import main
from rlike.console.repl import read_plainly

COMMAND = [sys.executable, "-m", "rlike"]


@pytest.fixture
def rlike(capsys, monkeypatch):
    def run(*argv, stdin=""):
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        )
        return main(list(argv)), *capsys.readouterr()

    return run


def script(code, encoding="utf-8"):
    Path("script.R").write_bytes(code.encode(encoding))
    return "script.R"


def test_results_and_messages_use_different_streams(rlike):
    assert rlike("-e", "1", "-e", "message('hi')") == (0, "[1] 1\n", "hi\n")


def test_an_error_shows_message_place_and_hint(rlike):
    status, out, err = rlike("run", script("total <- 1\ntotal\n  2 * totl\ntotal"))
    assert (status, out) == (1, "[1] 1\n")
    assert err.splitlines() == [
        "Error: object 'totl' not found",
        "  script.R, line 3:",
        "  2 * totl",
        "      ^^^^",
        "Hint: Did you mean 'total'?",
    ]


def test_carets_stay_under_the_fault_in_a_long_line(rlike):
    _, _, err = rlike("-e", "1 + " * 60 + "oops" + " + 1" * 60)
    code, carets = err.splitlines()[1:3]
    assert len(code) < 200
    assert code.index("oops") == carets.index("^^^^")


def test_code_above_a_syntax_error_runs(rlike):
    assert rlike("run", script("1\na b\n2"))[:2] == (1, "[1] 1\n")
    assert rlike("run", "--keep-going", script("1\na b\nstop()\n2"))[:2] == (1, "[1] 1\n[1] 2\n")


def test_python_also_runs_the_code_above_a_syntax_error(r):
    assert "unexpected symbol" in r.error("x <- 1\na b\nx <- 2").message
    assert r.value("x") == [1]
    went_on = r.run("1\na b\n2", on_error="continue")
    assert (went_on.text, went_on.succeeded) == ("[1] 1\n[1] 2\n", False)


def test_echo(rlike):
    _, out, _ = rlike("run", script("# sums\n\n1 +\n  2 # three\n4; 5"), "--echo")
    assert out == "> # sums\n> 1 +\n+   2 # three\n[1] 3\n> 4\n[1] 4\n> 5\n[1] 5\n"


@pytest.mark.parametrize(
    "code, report",
    [
        ("f('a')", 'Warning message:\nIn f("a") : a\n'),
        ("{f('a'); f('b')}", 'Warning messages:\n1: In f("a") : a\n2: In f("b") : b\n'),
        ("for (i in 1:11) f(i)", "There were 11 warnings (use warnings() to see them)\n"),
        ("{f('a'); stop()}", 'In addition: Warning message:\nIn f("a") : a\n'),
    ],
)
def test_warnings_are_worded_as_in_r(rlike, code, report):
    assert rlike("-e", f"f <- function(x) warning(x); {code}")[2].endswith(report)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_scripts_saved_on_windows(rlike, encoding):
    assert rlike("run", script("x <- “café”\r\nx\r\n", encoding)) == (0, '[1] "café"\n', "")


def test_a_missing_script(rlike):
    status, _, err = rlike("run", "absent.R")
    assert status == 1
    assert "absent.R" in err


def test_standard_input_as_a_script(rlike):
    assert rlike("run", "-", stdin="1\nq(status = 3)\n2") == (3, "[1] 1\n", "")


def test_the_piped_console_outlives_errors(rlike):
    status, out, err = rlike(stdin="> x <- c(1,\n+ 2)\noops\na b\nx\nf(")
    assert (status, out) == (0, "[1] 1 2\n")
    assert err.count("Error") == 3


def test_exit_leaves_the_console_unless_it_is_a_variable(rlike):
    assert rlike(stdin="exit <- 1\nexit\nrm(exit)\nexit\n2") == (0, "[1] 1\n", "")


@pytest.mark.parametrize(
    "command", ['f <- function() {\n")"\n}', 'x <- c("a\n(\n"\n)', "x <- m[[\n1]]"]
)
def test_a_piped_command_is_read_to_its_end_and_no_further(monkeypatch, command):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{command}\nnext line\n"))
    assert read_plainly() == f"{command}\n"


def test_a_script_needs_no_word_before_it(rlike):
    assert rlike(script("1"), "--echo") == (0, "> 1\n[1] 1\n", "")


def test_the_history_is_a_script_of_what_worked(rlike):
    typed = "# Q1\nx <- c(1,\n  2)  # two\noops\n1 +* 2\nsum(x)\nsavehistory('h.R')\nhistory(1)\n"
    assert rlike(stdin=typed)[:2] == (0, "[1] 3\nsum(x)\n")
    assert Path("h.R").read_text(encoding="utf-8") == "# Q1\nx <- c(1,\n  2)  # two\nsum(x)\n"


def test_a_script_has_no_history(r):
    assert r.error("savehistory('h.R')").message == "no history available to save"


def test_version(rlike):
    assert rlike("--version")[1].startswith("rlike 0.")


def test_a_plot_overwrites_nothing(rlike, tmp_path):
    (tmp_path / "Rplot001.png").write_bytes(b"old")
    assert "Rplot002.png" in rlike("-e", "plot(1:3)")[2]
    old, new = (path.read_bytes() for path in sorted(tmp_path.glob("*.png")))
    assert (old, new[1:4]) == (b"old", b"PNG")


def test_output_is_utf8_whatever_the_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([*COMMAND, "-e", r"cat('\u03b2')"], capture_output=True)
    assert done.stdout == "β".encode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "-e", "repeat try(cat('line\\n'))"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        try:
            assert process.wait(20) == 141
        finally:
            process.kill()
        assert process.stderr.read() == b""


def test_a_script_loads_nothing_slow():
    probe = "from rlike.console.cli import main; main(['-e', '1']); import sys; print(*sys.modules)"
    for _ in range(2):  # the first run may have to fill the cache
        loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"prompt_toolkit", "pandas", "scipy", "numba", "argparse"} & set(loaded)


def test_data_lists_the_tables(rlike):
    assert {"titanic", "UniversalBank", "iris"} <= set(rlike("data")[1].split())


def test_data_writes_csv_and_keeps_the_students_own_files(rlike):
    Path("iris.csv").write_bytes(b"mine")
    status, _, err = rlike("data", ".")
    assert (status, Path("iris.csv").read_bytes()) == (0, b"mine")
    assert "iris.csv already exists" in err
    assert Path("mtcars.csv").read_bytes().splitlines()[1].startswith(b'"Mazda RX4",21,6,')
    assert len(Path("titanic.csv").read_bytes().splitlines()) == 1047


def test_data_cannot_write_into_a_file(rlike):
    status, _, err = rlike("data", script(""))
    assert status == 1
    assert err.startswith("Error: cannot write to 'script.R'")
