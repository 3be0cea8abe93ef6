"""Reading a bank, drawing from it, and telling its author what is wrong."""

import pytest

from rlike.library.files.rds.writing import serialize
from rlike.tutor.banks.library import Library
from rlike.tutor.banks.templates import BankError
from rlike.tutor.checking import faults_of

NUMERIC = '[[question]]\nid = "q"\ntype = "numeric"\nprompt = "?"\nsolution = "."\nkey = "1"\n'


def numeric(setup, key="x", more=""):
    return f"type = 'numeric'\ndecimals = 2\nsetup = '{setup}'\nkey = '{key}'\n{more}"


@pytest.mark.parametrize(
    "text, problem",
    [
        ("topic = ", "not valid TOML"),
        ("[[questions]]", "Did you mean 'question'?"),
        ("[question]\nid = 'q'", "double brackets"),
        (NUMERIC, "q: 'decimals' is missing"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (NUMERIC + "decimals = 2\ntolerance = nan", "'tolerance' must be a finite number"),
        (NUMERIC + "decimals = '2'", "must be a whole number"),
        (NUMERIC + "decimals = 2\nhnit = ''", "no field 'hnit'"),
        (NUMERIC + "decimals = 2\nuses = 'cars'", "no shared setup 'cars'"),
        (NUMERIC + "decimals = 2\nuses = 'a'\n[shared.a]\nuses = 'a'", "uses itself"),
        (2 * (NUMERIC + "decimals = 2\n"), "already has a question with this id"),
        ("[[question]]\nid = 'q'\ntype = 'essay'", "must be one of choice"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_bank_is_reported_by_file(write_bank, text, problem):
    [fault] = Library([write_bank(text)]).faults
    assert "mine.toml" in str(fault) and problem in str(fault)


def test_a_fault_leaves_the_other_questions_and_files(write_bank, scratch_folder):
    write_bank(NUMERIC + NUMERIC.replace('"q"', '"good"') + "decimals = 1")
    (scratch_folder / "latin.toml").write_bytes(b"title = '\xe9'")
    (scratch_folder / "notepad.toml").write_bytes(b"\xef\xbb\xbftitle = 'x'\r\n")
    bank = Library([scratch_folder, scratch_folder / "absent.toml"])
    assert list(bank.templates) == ["good"] and len(bank.faults) == 3


def test_a_shared_setup_runs_once_and_may_be_in_another_file(write_bank, scratch_folder):
    write_bank("[shared.a]\nsetup = 'x <- 1'\n[shared.b]\nuses = 'a'\nsetup = 'y <- 2'", "s.toml")
    write_bank(NUMERIC + "decimals = 0\nuses = ['a', 'b']\nsetup = 'z <- 3'")
    assert Library([scratch_folder]).templates["q"].setup.code == "x <- 1\ny <- 2\nz <- 3"


def test_an_edited_copy_replaces_an_installed_question(write_bank):
    original = write_bank(NUMERIC + "decimals = 1", "original.toml")
    bank = Library([write_bank(NUMERIC + "decimals = 2")], installed=[original])
    assert not bank.faults and bank.templates["q"].decimals == 2


def test_a_seed_fixes_the_question_and_conditions_redraw_it(template_of, tutor):
    template = template_of(numeric("x <- runif(1)", more="require = 'x > 0.8'"))
    answers = [tutor.build(template, seed).answer for seed in (1, 2, 3, 4, 1)]
    assert answers[0] == answers[-1] and len(set(answers)) > 2
    assert all(float(answer) >= 0.8 for answer in answers)


def test_a_misconception_that_gives_the_key_is_redrawn(template_of, tutor):
    slip = "[[question.misconception]]\nid = 'square'\nkey = 'x^2'\nfeedback = '.'"
    template = template_of(numeric("x <- sample(0:2, 1)", more=slip))
    assert {tutor.build(template, seed).answer for seed in range(8)} == {"2.00"}


def test_r_inside_text(template_of, tutor):
    text = "{{pi / 100}} {{1000 * pi}} {{0.125, 2}} {{round(pi, 1)}}; {{x}}; {{NULL}}; {{y ~ a}}"
    template = template_of(numeric('x <- factor(c("a", "b", "c"))', "1", f"hint = '{text}'"))
    assert tutor.build(template, 1).hint == "0.03142 3141.59 0.13 3.1; a, b and c; none; y ~ a"


def test_shown_commands_bring_their_output_and_plots(template_of, tutor):
    question = tutor.build(template_of(numeric("x <- 2", more="show = 'x + 1; plot(1:3)'")), 1)
    assert question.output == "> x + 1\n[1] 3\n> plot(1:3)\n"
    assert [plot[:4] for plot in question.plots] == [b"\x89PNG"]


def test_the_key_takes_only_the_working_that_it_needs(template_of, tutor):
    working = 'working = "a <- x + 1\\nunused <- 5\\na[2] <- 7"'
    question = tutor.build(template_of(numeric("x <- 1", "sum(a)", working)), 1)
    assert question.key.code == "local({\na <- x + 1\na[2] <- 7\nsum(a)\n})"


@pytest.mark.parametrize(
    "setup, portable",
    [
        ("x <- mean(sample(titanic$age, 5))", True),
        ("x <- rgamma(1, 2)", False),
        ("x <- optim(c(1, 1), function(p) sum(p^2))$value", False),
        ("x <- eigen(cor(mtcars))$values[1]", True),
        ("x <- eigen(cor(mtcars))$vectors[1]", False),
        ("x <- length(explain(lm(mpg ~ wt, mtcars)))", False),
    ],
)
def test_portability_follows_from_the_functions(template_of, tutor, setup, portable):
    assert tutor.build(template_of(numeric(setup)), 1).portable is portable


def test_the_setup_attaches_what_the_key_needs(template_of, tutor):
    template = template_of(numeric("m <- lm(mpg ~ wt + hp, mtcars)", "vif(m)[1]"))
    assert tutor.build(template, 1).setup.startswith("library(car)\nset.seed(")


def test_objects_can_come_from_another_workspace(template_of, tutor, r):
    objects = r.evaluate("list(sales = data.frame(units = c(2, 4)))")
    with r.active():
        template = template_of(numeric("", "mean(sales$units)"))._replace(
            objects=serialize(objects)
        )
    question = tutor.build(template, 1)
    assert (question.answer, question.portable) == ("3.00", False)
    assert tutor.grade(question, "sum(sales$units) / 2").verdict == "correct"


@pytest.mark.parametrize(
    "fields, problem",
    [
        (numeric("x <- nothing"), "'setup' failed (at `nothing`): object 'nothing' not found"),
        (numeric("x <- 1:2"), "`x` must give one number"),
        (numeric("x <- 1", more="require = 'x > 1'"), "`x > 1` is not true"),
        (numeric("x <- 1", more="working = 'y <- runif(1)'"), "belongs in 'setup'"),
        (numeric('writeLines("a", "a.txt")'), "files cannot be used"),
        (numeric("x <- 1", more="hint = '{{x}'"), "never closed"),
        (numeric("x <- 1", "`<-`()"), "``<-`()` failed"),
        (numeric("q()"), "q() cannot be used"),
    ],
)
def test_faulty_code_is_named(template_of, tutor, fields, problem):
    with pytest.raises(BankError) as raised:
        tutor.build(template_of(fields), 1)
    assert problem in str(raised.value)


def test_a_live_answer_must_vary(template_of, tutor, library):
    [fault] = faults_of(template_of(numeric("x <- 1")), range(10), tutor, library)
    assert "same answer" in fault.problem
