from io import BytesIO
from queue import SimpleQueue

import pytest
from matplotlib.image import imread

from rlike import Interpreter, RError
from rlike.console.plots import Gallery, Window
from rlike.console.runner import Runner
from rlike.console.viewer import read_pages


def titles(page):
    return [axes.get_title() for axes in page.axes]


def test_each_page_is_announced_once_and_holds_later_additions(pages):
    first, second = pages("plot(1:3); abline(0, 1); title('A'); hist(1:9, main = 'B')")
    assert (titles(first), titles(second)) == (["A"], ["B"])
    assert len(first.axes[0].lines) == 1


def test_panels_fill_a_page_before_the_next_begins(pages):
    drawn = pages("par(mfcol = c(2, 2)); for (i in 1:5) plot(1, main = i)")
    assert list(map(titles, drawn)) == [["1", "2", "3", "4"], ["5"]]
    second = drawn[0].axes[1].get_subplotspec()
    assert (second.rowspan.start, second.colspan.start) == (1, 0)


def test_layout_spans_cells_and_new_overlays(pages):
    (page,) = pages("layout(matrix(c(1, 2, 1, 3), 2)); plot(1); par(new = TRUE); plot(2); plot(3)")
    wide, overlaid, narrow = (axes.get_subplotspec() for axes in page.axes)
    assert wide == overlaid
    assert (len(wide.colspan), len(narrow.colspan)) == (2, 1)


def test_restoring_par_leaves_the_finished_plot_alone(panel):
    axes = panel("old <- par(no.readonly = TRUE); plot(c(10, 20)); par(old)")
    assert axes.get_ylim() == pytest.approx((9.6, 20.4))


@pytest.mark.parametrize("plot", ["plot(1)", "pairs(iris[1:2])"])
def test_an_image_has_the_size_asked_for_and_skips_the_screen(pages, plot):
    assert pages(f"png('a.png', 300, 200); {plot}; dev.off()") == []
    assert imread("a.png").shape[:2] == (200, 300)


def test_pages_are_numbered_files_or_one_document(r, tmp_path):
    r.run("png('p%02d.png'); plot(1); plot(2); dev.off(); pdf('d.pdf'); plot(1); plot(2)")
    r.close()
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["p01.png", "p02.png"]
    assert b"/Count 2" in (tmp_path / "d.pdf").read_bytes()


def test_dev_copy_saves_the_screen(r):
    r.run("plot(1); dev.copy(png, 'c.png', 200, 100); dev.off()")
    assert imread("c.png").shape[:2] == (100, 200)


def test_a_missing_folder_is_named_at_once(r):
    assert "nowhere" in r.error("png('nowhere/a.png')").hint


def test_restricted_code_draws_but_opens_no_file():
    r = Interpreter(restricted=True)
    assert len(r.run("plot(1)")) == 1
    with pytest.raises(RError, match="files cannot be used"):
        r.run("pdf('a.pdf')")


def test_a_script_saves_complete_pages_even_when_it_fails(tmp_path):
    assert Runner().run_script("plot(1); rect(0, 0, 2, 2, col = 'red'); stop('late')") == 1
    (saved,) = tmp_path.glob("*.png")
    assert imread(saved)[300, 400].tolist() == [1, 0, 0, 1]


def test_the_console_updates_a_plot_only_when_it_changes(tmp_path, capsys):
    runner = Runner()
    for command in ("plot(1)", "par('usr')", "abline(h = 1)"):
        runner.run(command)
    assert [line.split()[1] for line in capsys.readouterr().err.splitlines()] == [
        "saved",
        "updated",
    ]
    assert len(list(tmp_path.glob("*.png"))) == 1


def test_without_a_display_the_window_gives_way_to_a_file(pages, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    said = []
    gallery = Gallery(said.append, Window())
    gallery.add(*pages("plot(1)"))
    gallery.refresh()
    assert said == [f"Plot saved to {tmp_path / 'Rplot001.png'}"]


def test_the_viewer_reads_pages_until_its_input_ends():
    arrivals = SimpleQueue()
    read_pages(BytesIO(b"1 3\na\nb2 1\nc"), arrivals)
    assert [arrivals.get() for _ in range(3)] == [(1, b"a\nb"), (2, b"c"), None]
