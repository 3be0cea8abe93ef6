from io import BytesIO

import numpy as np
import pytest

from rlike.graphics.sheet import render

EVERY_KIND = [
    "plot(mpg ~ wt, mtcars, col = cyl, sub = 's'); legend('top', legend = 1:2, lty = 1, pch = 3)",
    "plot(1:9, type = 'b', pch = c('a', '.')); arrows(1, 1, 3, 4); axis(4); mtext('m', 4, 3)",
    "plot(as.Date('2024-01-01') + 0:99, 1:100, type = 's'); grid(); polygon(1:3, c(1, 5, 1))",
    "plot(Species ~ Sepal.Length, iris)",
    "plot(density(precip), main = strrep('a long title ', 12))",
    "plot(ecdf(precip)); rug(precip)",
    "hist(precip, labels = TRUE)",
    "hist(as.Date('2024-01-01') + 0:99, 'months')",
    "barplot(t(as.matrix(mtcars[1:9, 1:2])), legend.text = TRUE)",
    "pie(c(`a long name for a slice` = 50, b = 1, c = 1))",
    "dotchart(as.matrix(mtcars[1:3, 1:2]))",
    "stripchart(len ~ dose, ToothGrowth, method = 'stack')",
    "mosaicplot(Titanic, shade = TRUE)",
    "pairs(iris[1:3], main = 'Iris', upper.panel = panel.smooth)",
    "image(outer(1:5, 1:6)); contour(outer(1:5, 1:6), add = TRUE)",
    "persp(outer(1:5, 1:6), shade = 0.5)",
    "heatmap(as.matrix(mtcars))",
    "r <- cor(mtcars[1:4]); gplots::heatmap.2(r, cellnote = round(r, 2))",
    "MASS::parcoord(iris[1:4], col = iris$Species)",
    "with(ToothGrowth, RcmdrMisc::Hist(len, groups = supp, main = 'Teeth'))",
    "with(ToothGrowth, interaction.plot(dose, supp, len))",
    "par(mfrow = c(2, 3)); plot(glm(am ~ wt, binomial, mtcars), which = 1:6)",
    "corrplot::corrplot.mixed(cor(mtcars[1:4]))",
    "car::scatterplot(mpg ~ wt, data = mtcars, main = 'Cars')",
    "car::scatterplotMatrix(~ mpg + wt | am, data = mtcars)",
    "with(ToothGrowth, RcmdrMisc::plotMeans(len, factor(dose), supp))",
    "with(iris, RcmdrMisc::Dotplot(Sepal.Length, by = Species, bin = TRUE))",
]


@pytest.mark.parametrize("code", EVERY_KIND)
def test_nothing_runs_off_the_page(pages, code):
    (page,) = pages(code)
    render(page, BytesIO(), "raw")
    drawn = page.get_tightbbox()
    assert (drawn.min >= -0.01).all()
    assert (drawn.max <= page.get_size_inches() + 0.01).all()


def test_a_formula_labels_its_axes_and_finds_arguments_among_the_columns(panel):
    axes = panel("plot(mpg ~ wt, mtcars, col = am + 1, subset = cyl == 6)")
    (points,) = axes.collections
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("wt", "mpg")
    assert np.flatnonzero(points.get_edgecolors()[:, 0]).tolist() == [0, 1, 6]


def test_additions_do_not_move_the_limits(panel):
    axes = panel("plot(1:2, xlim = c(100, 0), log = 'y'); points(500, 500)")
    assert (axes.get_xlim(), axes.get_yscale()) == ((104, -4), "log")
    assert axes.get_ylim()[1] < 3


def test_abline_draws_a_model(panel):
    (line,) = panel("plot(1:3); abline(lm(c(3, 5, 7) ~ c(1, 2, 3)))").lines
    assert line.get_ydata() == pytest.approx(1 + 2 * line.get_xdata())


@pytest.mark.parametrize(
    ("code", "direction", "ends"),
    [
        ("barplot(matrix(1:4, 2))", 1, [1, 3, 3, 7]),
        ("barplot(matrix(1:4, 2), beside = TRUE, horiz = TRUE)", 0, [1, 2, 3, 4]),
        ("hist(c(1, 1, 1, 3), breaks = c(0, 2, 4), freq = FALSE)", 1, [0.375, 0.125]),
        ("RcmdrMisc::Barplot(c('a', 'a', 'a', 'b'), scale = 'percent')", 1, [75, 25]),
        ("barplot(1:2, offset = c(10, 20))", 1, [11, 22]),
        ("RcmdrMisc::Hist(c(1, 1, 1, 3), scale = 'percent', breaks = c(0, 2, 4))", 1, [75, 25]),
    ],
)
def test_bars_reach_their_values(panel, code, direction, ends):
    (bars,) = panel(code).collections
    assert [path.vertices[:, direction].max() for path in bars.get_paths()] == ends


def test_a_date_axis_has_its_ticks_on_the_first_of_the_month(panel):
    axes = panel(
        "x <- as.Date('2024-01-10') + 0:120; plot(x, 0:120, xaxt = 'n');"
        "axis.Date(1, x, format = '%d %b')"
    )
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert labels == ["01 Feb", "01 Mar", "01 Apr", "01 May"]


@pytest.mark.parametrize("rest", [")", ", xaxt = 'n'); axis.POSIXct(1, x, format = '%H:%M')"])
def test_times_are_labelled_in_their_own_zone(panel, rest):
    axes = panel(
        f"x <- as.POSIXct('2024-03-01 09:00', 'America/New_York') + 3600 * 0:3; plot(x, 0:3{rest}"
    )
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert (labels[0], labels[-1]) == ("09:00", "12:00")


def test_a_table_is_added_where_it_was_plotted(panel):
    _, added = panel("n <- table(c(4, 4, 8)); plot(n); lines(n / 2)").collections
    assert [line[1].tolist() for line in added.get_segments()] == [[4, 1], [8, 0.5]]


def test_cell_notes_follow_their_cells(pages):
    (page,) = pages("m <- cbind(c(9, 1, 8), c(7, 2, 6)); gplots::heatmap.2(m, cellnote = m)")
    axes = page.axes[-1]
    shaded = axes.images[0].get_array()
    noted = {text.xy: float(text.get_text()) for text in axes.texts}
    assert noted == {(column, row): value for (row, column), value in np.ndenumerate(shaded)}


@pytest.mark.parametrize("lwd", ["-1", "1e-9"])
def test_a_line_with_no_width_to_speak_of_is_not_cut_into_endless_dashes(panel, lwd):
    (line,) = panel(f"plot(1:2, type = 'l', lty = 2, lwd = {lwd})").lines
    assert not line.is_dashed()


def test_crowded_names_are_all_shown(panel):
    labels = panel("barplot(setNames(mtcars$mpg, rownames(mtcars)))").get_xticklabels()
    assert len(labels) == 32
    assert labels[0].get_rotation() > 0


def test_dollars_are_not_mathematics(panel):
    axes = panel(r"barplot(c(`$a^$` = 1), main = '$\\frac$'); legend('top', legend = '$_$')")
    render(axes.figure, BytesIO(), "raw")
    assert axes.get_title() == r"$\frac$"


def test_expressions_read_as_notation(panel):
    assert panel("plot(1, main = expression(sigma^2 == x[1]))").get_title() == "σ² = x₁"


def test_hidden_points_are_skipped_but_a_lone_one_is_kept(panel):
    (points,) = panel("plot(c(rep(0, 1e5), 1), c(rep(0, 1e5), 1))").collections
    assert np.array_equal(points.get_offsets(), [[0, 0], [1, 1]])


def test_diagnostics_name_the_worst_cases(pages):
    drawn = pages("plot(lm(mpg ~ wt, mtcars))")
    assert [page.axes[0].get_title() for page in drawn] == [
        "Residuals vs Fitted",
        "Q-Q Residuals",
        "Scale-Location",
        "Residuals vs Leverage",
    ]
    named = {text.get_text() for text in drawn[0].axes[0].texts}
    assert named == {"Fiat 128", "Toyota Corolla", "Chrysler Imperial"}


def test_text_is_plotted_as_a_factor_with_a_note(r):
    assert "factor(g)" in r.notes("g <- c('a', 'b', 'a'); plot(1:3 ~ g)")[0]


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("plot(1, col = 'bleu')", "colors()"),
        ("plot(1, col = 'stealblue')", "'steelblue'"),
        ("plot(1:3, 1:4)", "3 x values and 4 y values"),
        ("hist(iris$Species)", "barplot(table(iris$Species))"),
        ("hist(iris$Sepal)", "spelling"),
        ("pairs(data.frame(a = 1, b = 'x'))", "'b' is text"),
        ("lines(1:3)", "Draw a plot first"),
        ("plot(1); identify(1, 1)", "text("),
        ("par(fig = c(0, 0.5, 0, 1))", "layout()"),
    ],
)
def test_mistakes_get_a_hint(r, code, hint):
    assert hint in r.error(code).hint
