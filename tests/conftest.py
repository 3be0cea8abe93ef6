import pytest
from hypothesis import settings

from rlike import Interpreter, RError
from rlike.runtime.events import Note, Warned

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder, and keeps its progress there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RLIKE_HOME", str(tmp_path / ".home"))
    monkeypatch.setenv("RLIKE_NO_WARM_UP", "1")
    monkeypatch.setenv("TZ", "UTC")
    return tmp_path


class Console(Interpreter):
    """An interpreter with shorthands for what a test wants to know about some code."""

    def output(self, code):
        return self.run(code).text

    def value(self, code):
        """The elements of the result, with None for NA."""
        return self.evaluate("{" + code + "\n}").tolist()

    def error(self, code):
        with pytest.raises(RError) as raised:
            self.run(code)
        return raised.value

    def notes(self, code):
        return [event.text for event in self.run(code) if isinstance(event, Note)]

    def warnings(self, code):
        return [event.message for event in self.run(code) if isinstance(event, Warned)]


@pytest.fixture
def r():
    return Console()
