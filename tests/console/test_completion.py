import pytest

from rlike.console.completion import completions


@pytest.mark.parametrize(
    "typed, stem, offers",
    [
        ("1 + shop_", "shop_", ["shop_data"]),
        ("shop_data$", "", ["price", "`unit cost`", "more"]),
        ("shop_data$more$d", "d", ["deep"]),
        ("discount(c(1), rate_", "rate_", ["rate_percent = "]),
        ("'shop_", "shop_", []),
        ("absent$", "", []),
    ],
)
def test_offers(r, typed, stem, offers):
    r.run("shop_data <- list(price = 1, `unit cost` = 2, more = list(deep = 3))")
    r.run("discount <- function(x, rate_percent, ...) x")
    with r.active():
        assert completions(typed, r.session.globals) == (stem, offers)
