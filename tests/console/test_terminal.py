"""The console as a student meets it: in a real terminal."""

import os
import re
import sys
import time
from pathlib import Path

import pytest

if sys.platform == "win32":
    pytest.skip("Windows has no pseudo-terminals", allow_module_level=True)

import pexpect
import psutil

# The editor turns bracketed paste on when it starts to read, and off when it has a command.
READING, DONE = "\x1b[?2004h", "\x1b[?2004l"
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
END, CTRL_R = "\x1b[F", "\x12"


class Terminal:
    def __init__(self, **variables):
        env = {**os.environ, "TERM": "xterm", **variables}
        self.child = pexpect.spawn(
            sys.executable, ["-m", "rlike"], env=env, encoding="utf-8", dimensions=(40, 160)
        )
        self.child.timeout = 120  # the first neuralnet() compiles its kernel
        self.child.delaybeforesend = None
        self.welcome = self.until(READING)

    def until(self, text):
        self.child.expect_exact(text)
        return re.sub(r"\x1b\[[?\d;]*[A-Za-z]|\r", "", self.child.before)

    def type(self, keys):
        """What the command prints."""
        self.child.send(keys)
        self.until(DONE)
        self.echo = self.child.before
        return self.until(READING)

    def paste(self, text):
        return self.type(f"\x1b[200~{text}\x1b[201~\r")


@pytest.fixture
def open_terminal():
    opened = []

    def start(**variables):
        opened.append(Terminal(**variables))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.child.close(force=True)


def test_a_session(open_terminal):
    terminal = open_terminal(NO_COLOR="")
    assert "summary(titanic)" in terminal.welcome
    terminal.type("double <- function(x) {\r\tx*2 # twice\r}\r")
    assert terminal.type("double\r") == "function(x) {\n\tx*2 # twice\n}\n"
    assert "object 'oops' not found" in terminal.type("oops\r")
    assert "\x1b[31m" in terminal.child.before
    assert terminal.type("double(4)\r") == "[1] 8\n"

    output = terminal.paste("> y <- “a”\r> y\r[1] old\r> a b\r> double(1)")
    assert re.fullmatch(r'\[1\] "a"\nError: unexpected symbol.*\[1\] 2\n', output, re.DOTALL)
    assert terminal.type("\x1b[200~1\n2\n\x1b[201~") == "[1] 1\n[1] 2\n"

    terminal.type("unfinished(\r" + CTRL_C)
    terminal.child.send("{cat('spinning', 1, '\\n'); repeat {}}\r")
    terminal.until("spinning 1")
    terminal.child.send(CTRL_C)
    assert "Stopped" in terminal.until(READING)
    assert terminal.type("y\r") == '[1] "a"\n'

    terminal.child.send("q()\r")
    terminal.until(pexpect.EOF)
    assert terminal.child.wait() == 0


def test_history_outlives_the_session_and_colour_can_be_off(open_terminal):
    first = open_terminal(NO_COLOR="1")
    first.type("stop('remember', 1)\r")
    assert not re.search(r"\x1b\[(0;)?3\dm", first.echo + first.child.before)
    first.child.send(CTRL_D)
    first.until(pexpect.EOF)
    second = open_terminal()
    second.until(">")
    second.child.send(UP)
    second.until("remember")
    assert "remember1" in second.type("\r")


def test_tab_the_signature_and_searching_history(open_terminal):
    terminal = open_terminal()
    terminal.child.send("nlevels(iris$Spe\t")
    terminal.until("cies")
    assert terminal.type(")\r") == "[1] 3\n"
    terminal.child.send("round(")
    terminal.until("digits")
    terminal.type(CTRL_C)
    terminal.child.send(CTRL_R + "nlev")
    terminal.until("Species")
    assert terminal.type("\r\r") == "[1] 3\n"


def test_hints_wrap_between_words(open_terminal):
    output = open_terminal(COLUMNS="30").type("lm(mpg ~ wtt, mtcars)\r")
    lines = output[output.index("Hint:") :].splitlines()
    assert max(map(len, lines)) <= 30
    assert " ".join(lines).endswith(" a column named 'wt'.")


def test_a_long_paste_is_one_turn(open_terminal):
    lines = "".join(f"> total <- total + {n}\r[1] old output\r" for n in range(250))
    assert open_terminal().paste(f"> total <- 0\r{lines}> total") == "[1] 31125\n"


def test_view_scrolls_and_closes(open_terminal):
    terminal = open_terminal()
    terminal.type("words <- data.frame(word = rep(c('top', 'xyz'), each = 2500))\r")
    terminal.child.send("View(words)\r")
    assert "xyz" not in terminal.until("q closes")
    terminal.child.send(END)
    terminal.until("xyz")
    terminal.type("q")
    assert terminal.type("1 + 1\r") == "[1] 2\n"


@pytest.mark.parametrize("pause", [0, 0.0002, 0.002])
def test_impatient_ctrl_c_keeps_the_workspace(open_terminal, pause):
    terminal = open_terminal()
    terminal.child.send("kept <- 41; cat('asleep', 1, '\\n'); Sys.sleep(100)\r")
    terminal.until("asleep 1")
    for _ in range(20):
        terminal.child.send(CTRL_C)
        time.sleep(pause)
    terminal.until(READING)
    terminal.child.send("kept + 1\r")
    terminal.until("[1] 42")


def test_warming_up_ends_with_the_console(open_terminal):
    terminal = open_terminal(RLIKE_NO_WARM_UP="", XDG_CACHE_HOME=str(Path("cache").resolve()))
    (worker,) = psutil.Process(terminal.child.pid).children()
    terminal.child.send(CTRL_D)
    terminal.until(pexpect.EOF)
    assert not worker.is_running()


def glm(terms, link="logit"):
    return f"glm(formula = survived ~ {terms}, family = binomial({link}), data = titanic)"


MAIN = "age + gendernum + pclass + siblingspouse"
PAIRS = "age * gendernum + age * pclass + gendernum * pclass + pclass * siblingspouse"

# The handout's commands as printed, each with something that it must show.
HANDOUT = [
    (glm("age + gendernum + parentchild + pclass +\n\nsiblingspouse"), "4.95679"),
    (glm(f"({MAIN})^2"), "5.05359"),
    (glm(f"{MAIN} + {PAIRS}"), "4.95418"),
    (glm(MAIN), "4.99575"),
    (glm(f"{MAIN} + {PAIRS}", "probit"), "2.77743"),
    (
        glm(
            f"{MAIN} +\n\nage * gendernum + +gendernum * pclass + pclass * siblingspouse", "probit"
        ),
        "3.43621",
    ),
    (glm(f"{MAIN} + gendernum * pclass + pclass * siblingspouse", "probit"), "3.86519"),
    (
        glm(f"{MAIN} age * gendernum + age * pclass + gendernum * pclass siblingspouse"),
        "Hint: An operator is missing between 'siblingspouse' and 'age'",
    ),
    ("exp(−4.259)", "0.01413"),
    ("• library(neuralnet)", ""),
    ("set.seed(1)", ""),
    (
        f"• titanicnet <- neuralnet(survived ~ {MAIN}, titanic, hidden=3,"
        ' lifesign="minimal", linear.output=FALSE, threshold=0.01)',
        "steps:",
    ),
    ("?neuralnet", "hidden"),
    ("titanicnet$result.matrix", "Intercept.to.1layhid1"),
    ("plot(titanicnet)", "Rplot001.png"),
    (
        "temp_test<-subset(titanic,select=c(“gendernum”,“age”,“pclass”,\n“siblingspouse”))"
        " • create temp_test data set with only columns in model",
        "",
    ),
    ("titanicnet.results<-compute(titanicnet,temp_test)", "Note:"),
    ("results<-data.frame(actual=titanic$survived,prediction=titanicnet.results$net.result)", ""),
    ("results$PredictionRounded <- round(results$prediction,0)", ""),
    ("results$CorrectPrediction <- results$actual==results$PredictionRounded", ""),
    ("summary(results$CorrectPrediction)", "logical"),
    ('write.table(results,"C:/users/…/Results.csv", sep=",")', "placeholder"),
]


def test_the_handout_pasted_as_printed(open_terminal):
    terminal = open_terminal()
    for command, expected in HANDOUT:
        output = terminal.paste(command)
        assert expected in output, command
        assert ("Error" in output) == expected.startswith(("Hint", "placeholder")), output
    assert Path("Rplot001.png").read_bytes().startswith(b"\x89PNG")
