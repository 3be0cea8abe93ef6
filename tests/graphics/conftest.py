import pytest

from rlike.runtime.events import Plot


@pytest.fixture
def pages(r):
    """The figures that some code draws."""
    return lambda code: [event.figure for event in r.run(code) if isinstance(event, Plot)]


@pytest.fixture
def panel(pages):
    """The one panel that some code draws."""

    def draw(code):
        (page,) = pages(code)
        (axes,) = page.axes
        return axes

    return draw
