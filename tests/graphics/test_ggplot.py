"""ggplot2, judged by what is on the page."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from matplotlib.text import Text

from rlike.runtime.events import Plot


@pytest.fixture
def r(r):
    r.run("library(ggplot2); p <- ggplot(mtcars, aes(wt, mpg))")
    return r


def page(r, code):
    (figure,) = [event.figure for event in r.run(code) if isinstance(event, Plot)]
    figure.savefig(BytesIO(), dpi=20)
    return figure


def texts(figure):
    return {text.get_text() for text in figure.findobj(Text) if text.get_visible()}


def bars(figure, along=1):
    paths = figure.axes[0].collections[0].get_paths()
    return [np.ptp(path.vertices[:, along]) for path in paths]


def test_building_a_plot_does_not_import_plotnine():
    code = (
        "import sys, rlike;"
        "rlike.Interpreter().run('library(ggplot2); p <- qplot(1:3) + theme_bw()');"
        "assert not {'plotnine', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_aesthetics_are_r_code_and_name_their_axes(r):
    figure = page(
        r,
        "draw <- function(column, k) ggplot(mtcars, aes({{ column }} * k, .data[['mpg']]))\n"
        "draw(wt, 10) + geom_point(aes(col = factor(am))) + ggtitle('$5 or $6')",
    )
    drawn = figure.axes[0].collections[0].get_offsets()
    assert sorted(drawn[:, 0]) == pytest.approx(r.value("sort(mtcars$wt * 10)"))
    assert {"wt * k", "mpg", "factor(am)", "$5 or $6"} <= texts(figure)


def test_no_text_is_run_as_python(r, monkeypatch):
    monkeypatch.setattr("plotnine.mapping._env.Environment.eval", pytest.fail)
    figure = page(
        r,
        "d <- data.frame(`1/0` = c('2/0', '3/0'), check.names = FALSE)\n"
        "ggplot(d, aes(`1/0`, after_stat(count * 2), fill = '4/0')) + geom_bar(group = '\"5/0') +"
        "facet_wrap('1/0', labeller = label_both)",
    )
    assert {"1/0: 2/0", "4/0", "count * 2"} <= texts(figure)
    assert bars(figure) == [2]


def test_histograms_have_ggplot2s_bins(r):
    assert bars(page(r, "qplot(mpg, data = mtcars, bins = 8)")) == [2, 6, 7, 8, 3, 2, 2, 2]
    tenths = "qplot(1:9 / 10, binwidth = 0.1, boundary = 0, closed = 'left')"
    assert bars(page(r, tenths)) == [1] * 7 + [2]
    density = "ggplot(mtcars, aes(mpg, ..density..)) + geom_histogram(binwidth = 5)"
    assert sum(bars(page(r, density))) == pytest.approx(1 / 5)


def test_categories_on_y_make_horizontal_bars(r):
    figure = page(r, "ggplot(BOD, aes(demand, factor(Time))) + geom_col() + xlab('Need')")
    assert bars(figure, along=0) == pytest.approx(r.value("BOD$demand"))
    (title,) = [text for text in figure.texts if text.get_text() == "Need"]
    assert title.get_rotation() == 0


def test_ranges_may_run_along_x(r):
    code = "qplot(2, 'a', xmin = 1, xmax = 5, geom = 'pointrange')"
    (line,) = page(r, code).axes[0].collections[0].get_segments()
    assert line.tolist() == [[1, 1], [5, 1]]


def test_missing_categories_are_grey_and_last(r):
    figure = page(r, "ggplot(mapping = aes(c('a', NA, NA), fill = c('a', NA, NA))) + geom_bar()")
    fills = figure.axes[0].collections[0].get_facecolors()
    assert (bars(figure), list(map(to_hex, fills))) == ([1, 2], ["#f8766d", "#7f7f7f"])


def test_a_colour_for_each_row_follows_its_row_into_a_panel(r):
    figure = page(r, "p + geom_point(col = c('red', 'blue')[mtcars$am + 1]) + facet_wrap(~ am)")
    used = [set(map(to_hex, axes.collections[0].get_facecolors())) for axes in figure.axes]
    assert used == [{"#ff0000"}, {"#0000ff"}]


def test_a_dashed_line_is_drawn_in_every_panel(r):
    figure = page(r, "p + geom_line(linetype = 'longdash') + facet_wrap(~ am)")
    assert [axes.lines[0].is_dashed() for axes in figure.axes] == [True, True]


def test_times_are_labelled_in_their_own_zone(r):
    times = "as.POSIXct('2024-03-01 09:00', 'America/New_York') + 3600 * 0:8"
    assert {"10:00", "16:00"} <= texts(page(r, f"qplot({times}, 0:8)"))


def test_a_number_on_an_axis_of_dates_is_a_date(r):
    r.run("days <- as.Date('2024-03-01') + 0:9")
    figure = page(r, "qplot(days, 0:9, colour = days) + geom_vline(xintercept = unclass(days[3]))")
    points, line = figure.axes[0].collections
    assert line.get_segments()[0][0, 0] == points.get_offsets()[2, 0]


def test_labels_may_be_notation(r):
    figure = page(r, "p + annotate('text', 3, 9, label = 'R^2 == 0.8', parse = TRUE)")
    assert "R² = 0.8" in texts(figure)


@pytest.mark.parametrize(
    ("part", "problem"),
    [
        ("geom_histogram(bins = '10')", "`bins` in `geom_histogram()` must be one number"),
        ("coord_cartesian(xlim = 5)", "must be two numbers"),
        ("scale_x_continuous(limits = 1:3)", "must be two numbers"),
        ("scale_x_continuous(breaks = 1:3, labels = 1:2)", "different lengths"),
    ],
)
def test_a_bad_argument_is_named(r, part, problem):
    assert problem in r.error(f"p + {part}").message


def test_trends_are_the_models_predictions(r):
    code = "ggplot(mtcars, aes(wt, am)) + geom_smooth(method = glm, method.args = list(binomial))"
    x, y = page(r, code).axes[0].lines[0].get_data()
    intercept, slope = r.value("coef(glm(am ~ wt, binomial, mtcars))")
    assert np.array(y) == pytest.approx(1 / (1 + np.exp(-intercept - slope * np.array(x))))


def test_the_default_trend_is_rs_loess(r):
    x, y = page(r, "p + geom_smooth()").axes[0].lines[0].get_data()
    in_r = [27.912, 22.979, 20.488, 15.311, 12.437]
    assert np.interp([2, 2.5, 3, 4, 5], x, y) == pytest.approx(in_r, abs=0.02)


def test_scales_call_r_functions(r):
    figure = page(r, "p + geom_point() + scale_y_log10(breaks = c(15, 30), label = scales::dollar)")
    assert {"$15", "$30"} <= texts(figure)


def test_arranged_plots_share_a_page(r):
    code = "gridExtra::grid.arrange(p, p + geom_line(), ncol = 2, widths = 1:2, top = 'Both')"
    figure = page(r, code)
    left, right = (axes.get_position() for axes in figure.axes)
    assert left.x1 < 1 / 3 < right.x0
    assert "Both" in texts(figure)


def test_factoextras_pictures_take_layers(r):
    code = "library(factoextra); fviz_cluster(kmeans(iris[1:4], 3), iris[1:4]) + ggtitle('Mine')"
    assert {"Mine", "cluster"} <= texts(page(r, code))


def test_a_failed_save_keeps_the_old_file_and_the_device(r):
    r.run("pdf(NULL); ggsave('a.png', p + geom_point(), width = 4, height = 3, dpi = 50)")
    saved = Path("a.png").read_bytes()
    assert imread("a.png").shape[:2] == (150, 200)
    r.error("ggsave('a.png', p + geom_bar())")
    assert Path("a.png").read_bytes() == saved
    assert r.value("dev.list()") == [2]


def test_graded_code_cannot_save(r):
    r.session.restricted = True
    r.error("ggsave('a.png', p)")
    assert not Path("a.png").exists()


@pytest.mark.parametrize(
    "code, advice",
    [
        ("p\n+ geom_point()", "end of the line above"),
        ("p |> geom_point()", "joined by +"),
        ("library(dplyr); p %>% geom_point()", "joined by +"),
        ("p |> xlab('a')", "joined by +"),
        ("p + geom_point", "with brackets"),
        ("geom_point() + theme_bw()", "Start with ggplot"),
        ("ggplot(iris, aes(Species, Petal.width)) + geom_point()", "'Petal.Width'"),
        ("p + geom_point(aes(colour = class))", "no column 'class'"),
        ("p + geom_point(colour = cyl)", "aes(colour = cyl)"),
        ("p + geom_point(aes(shape = cyl))", "factor(cyl)"),
        ("p + geom_point(aes(size = 1:3))", "3 values"),
        ("p + geom_bar()", "geom_col()"),
        ("ggplot(iris, aes(Species)) + geom_histogram()", "Species is not numeric"),
        ("ggplot(iris, aes(Species)) + geom_point()", "aes(y = ...)"),
        ("p + facet_wrap(~ gears)", "'gear'"),
        ("qplot(Species, fill = Species, data = iris) + scale_fill_manual(values = 1)", "Species"),
        ("p + scale_y_continuous(sec.axis = 1)", "usual arguments"),
    ],
)
def test_mistakes_get_a_hint(r, code, advice):
    assert advice in r.error(code).hint


def test_what_is_left_out_is_reported(r):
    assert "Removed 24 rows" in r.warnings("p + geom_point() + xlim(2, 3)")[0]
    assert "siez" in r.warnings("p + geom_point(siez = 3)")[0]
    assert "factor(cyl)" in r.notes("ggplot(mtcars, aes(cyl, mpg)) + geom_boxplot()")[0]
