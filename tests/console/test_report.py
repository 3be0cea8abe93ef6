import io
from base64 import b64decode
from datetime import datetime
from html.parser import HTMLParser
from pathlib import Path

import pytest
from matplotlib.image import imread

from rlike.console.cli import main


class Page(HTMLParser):
    """The code, output and pictures of a report, in order."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.blocks, self._inside = html, set(), [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "pre":
            self._inside = True
            self.blocks.append((dict(attrs).get("class"), ""))
        elif tag == "img":
            self.blocks.append(("img", dict(attrs)["src"]))

    def handle_endtag(self, tag):
        self._inside &= tag != "pre"

    def handle_data(self, data):
        if self._inside:
            self.blocks[-1] = (self.blocks[-1][0], self.blocks[-1][1] + data)

    @property
    def kinds(self):
        return [kind for kind, _ in self.blocks]


def report(text, name="hw.Rmd", *flags, status=0):
    Path(name).write_text(text, encoding="utf-8")
    assert main(["report", name, "-o", "out.html", *flags]) == status
    return Page(Path("out.html").read_text(encoding="utf-8"))


def chunk(code, options=""):
    return f"```{{r {options}}}\n{code}\n```\n"


def test_a_script_shows_each_run_of_code_above_its_output():
    page = report("# Sums\nx <- 1:3\nsum(x)  # six\n\n#' Now the **mean**.\nmean(x)\n", "hw.R")
    assert page.blocks == [
        ("code", "# Sums\nx <- 1:3\nsum(x)  # six"),
        ("output", "[1] 6"),
        ("code", "mean(x)"),
        ("output", "[1] 2"),
    ]
    assert "<strong>mean</strong>" in page.html
    assert "Courier New" in page.html
    assert f'datetime="{datetime.now().year}-' in page.html


def test_a_plot_follows_the_last_command_that_drew_on_it():
    page = report("plot(1:3)\nabline(h = 2)\nx <- 1\nhist(1:9)\nx", "hw.R")
    assert page.kinds == ["code", "img", "code", "img", "code", "output"]
    assert page.blocks[0][1] == "plot(1:3)\nabline(h = 2)"
    assert not list(Path().glob("*.png"))


def test_figure_size_and_caption():
    page = report(chunk("plot(1)", "echo=FALSE, fig.width=4, fig.height=2, fig.cap='One <dot>'"))
    ((_, address),) = page.blocks
    height, width, _ = imread(io.BytesIO(b64decode(address.partition(",")[2]))).shape
    assert width == 2 * height
    assert "One &lt;dot&gt;" in page.html


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ("my label", ["code", "output", "code", "message", "code", "warning"]),
        ("a-1, echo=FALSE", ["output", "message", "warning"]),
        ("eval=1 > 2", ["code"]),
        ("include=FALSE", []),
        ("results='hide', message=F, warning=F", ["code"]),
        ("results='hold', message=F, warning=F", ["code", "output"]),
        ("results='asis', echo=F, message=F, warning=F", []),
    ],
)
def test_chunk_options(options, kinds):
    assert report(chunk("1\nmessage('m')\nwarning('w')", options)).kinds == kinds


def test_options_set_for_later_chunks_and_in_comments():
    setup = chunk("knitr::opts_chunk$set(echo = FALSE, comment = '##')", "setup, include=FALSE")
    page = report(setup + chunk("1") + chunk("#| echo: true\n#| results: hide\n2"))
    assert page.blocks == [("output", "## [1] 1"), ("code", "2")]


def test_header_inline_code_and_params():
    header = '---\ntitle: "Loans `r params$n + 1`"\nauthor: [Ana, Bo]\nparams:\n  n: 3\n---\n'
    page = report(header + chunk("x <- c(pi, 1e5)") + "# Answer {-}\nIt is `r x`, or `r 'a*b*'`.")
    for part in ("<title>Loans 4</title>", "Ana, Bo", "<h1>Answer</h1>"):
        assert part in page.html
    assert "It is 3.1415927, 100000, or a*b*." in page.html


def test_inline_code_may_be_several_commands_and_have_a_footnote():
    page = report("It is `r b <- 1` `r a <- b; a + 1`[^1].\n\n[^1]: Roughly.\n")
    assert "It is  2<sup" in page.html and "Roughly." in page.html and "[^1]" not in page.html


def test_kable_becomes_a_table():
    page = report(chunk("knitr::kable(data.frame(term = 'a*b*c|d', b = pi), digits = 2)"))
    assert '<td style="text-align:left">a*b*c|d</td>' in page.html
    assert '<td style="text-align:right">3.14</td>' in page.html


def test_equations_are_drawn_and_money_is_not():
    page = report(r"From $5 to $10, $\beta_1 < 2$, and $\frac{$.")
    assert "From $5 to $10" in page.html
    assert "<mi>β</mi>" in page.html


def test_text_stays_text():
    attack = "</pre><script>alert(1)</script>"
    code = f"x <- '{attack}'; cat(x); message(x); knitr::kable(x, caption = x)"
    chunks = chunk(code) + chunk("cat(x)", "results='asis'")
    page = report(f"---\ntitle: '{attack}'\n---\n{chunks}`r x` {attack} $\\text{{{attack}}}$")
    assert "script" not in page.tags
    assert ("output", attack) in page.blocks


def test_files_are_found_beside_the_document_and_pictures_are_embedded(scratch_folder):
    Path("work").mkdir()
    Path("work/n.txt").write_text("seven\n", encoding="utf-8")
    code = "readLines('n.txt'); png('p.png'); plot(1); x <- dev.off()"
    code += "; knitr::include_graphics('p.png')"
    page = report(chunk(code) + "![](p.png) ![](gone.png)", "work/hw.Rmd")
    assert ("output", '[1] "seven"') in page.blocks
    assert [address[:14] for _, address in page.blocks[-2:]] == ["data:image/png"] * 2
    assert "[picture not included: gone.png]" in page.html
    assert Path.cwd() == scratch_folder


def test_an_error_ends_the_report_and_is_shown(capsys):
    text = "Intro\n\n" + chunk("total <- 1\ntotl\n3", "include=FALSE") + chunk("4")
    page = report(text, status=1)
    assert page.kinds == ["error"]
    assert "This report is incomplete" in page.html
    assert "hw.Rmd, line 5" in capsys.readouterr().err
    assert report(text, "hw.Rmd", "--keep-going", status=1).kinds == ["error", "code", "output"]


def test_a_chunk_may_allow_errors():
    page = report(chunk("stop('no')\n2", "error=TRUE, echo=FALSE"))
    assert page.blocks == [("error", "Error: no"), ("output", "[1] 2")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("```{r}\n1\n", "never closed"),
        ("---\ntitle: Part 1: Loans\n---\n", "YAML of the header"),
        (chunk("1", "echo=maybe"), "chunk at line 1: object 'maybe' not found"),
        (chunk("1", "echo=2:3"), "'echo' must be TRUE or FALSE"),
        (chunk("1", "child='b.Rmd'"), "'child'"),
        (chunk("1", "fig.width=800"), "inches"),
        (chunk("f(1"), "line 2"),
    ],
)
@pytest.mark.parametrize("command", ["report", "run"])
def test_mistakes_are_named(capsys, command, text, words):
    Path("hw.Rmd").write_text(text, encoding="utf-8")
    assert main([command, "hw.Rmd"]) == 1
    assert words in capsys.readouterr().err


def test_the_source_is_never_overwritten():
    Path("hw.R").write_text("1", encoding="utf-8")
    assert main(["report", "hw.R", "-o", "hw.R"]) == 1
    assert Path("hw.R").read_text(encoding="utf-8") == "1"


def test_run_takes_r_markdown(capsys):
    Path("hw.Rmd").write_text(
        "Words.\n" + chunk("1") + chunk("2", "eval=FALSE") + chunk("3"), encoding="utf-8"
    )
    assert main(["run", "hw.Rmd"]) == 0
    assert capsys.readouterr() == ("[1] 1\n[1] 3\n", "")
