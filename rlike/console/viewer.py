"""The plot window, as a program. It ends when its window or its standard input is closed.

It writes one line once it has a window. Then it reads pages: a line with the page's number and
size, and that many bytes of PNG. A number that it has seen before replaces that page.
"""

from __future__ import annotations

import signal
import sys
from io import BytesIO
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from matplotlib import pyplot, rcParams
from matplotlib.backend_bases import Event
from matplotlib.figure import Figure

Arrivals = SimpleQueue[tuple[int, bytes] | None]


class Viewer:
    def __init__(self, window: Figure, arrivals: Arrivals) -> None:
        self._window = window
        self._arrivals = arrivals
        self._axes = window.add_axes((0, 0, 1, 1))
        self._pages: dict[int, bytes] = {}
        self._position = 0

    def poll(self) -> None:
        while not self._arrivals.empty():
            arrival = self._arrivals.get()
            if arrival is None:
                pyplot.close(self._window)
                return
            number, image = arrival
            self._pages[number] = image
            self._turn_to(len(self._pages) - 1)

    def on_key(self, event: Event) -> None:
        step = {"left": -1, "right": 1}.get(getattr(event, "key", ""))
        if step and 0 <= self._position + step < len(self._pages):
            self._turn_to(self._position + step)

    def _turn_to(self, position: int) -> None:
        self._position = position
        self._axes.clear()
        self._axes.set_axis_off()
        self._axes.imshow(pyplot.imread(BytesIO(list(self._pages.values())[position])))
        if manager := self._window.canvas.manager:
            manager.set_window_title(f"rlike: plot {position + 1} of {len(self._pages)} (← →)")
        self._window.canvas.draw_idle()


def read_pages(stream: BinaryIO, arrivals: Arrivals) -> None:
    while heading := stream.readline():
        number, size = map(int, heading.split())
        arrivals.put((number, stream.read(size)))
    arrivals.put(None)


def main() -> None:
    rcParams.update({"figure.raise_window": False, "savefig.dpi": 160})
    window = pyplot.figure(figsize=(7.5, 6))
    if window.canvas.required_interactive_framework is None:
        return
    # Ctrl-C at the prompt reaches this process too. matplotlib leaves an ignored signal alone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    arrivals = Arrivals()
    viewer = Viewer(window, arrivals)
    window.canvas.mpl_connect("key_press_event", viewer.on_key)
    timer = window.canvas.new_timer(interval=80, callbacks=[(viewer.poll, (), {})])
    timer.start()
    # Python aborts at exit if a thread is still blocked in sys.stdin, so this has its own reader.
    stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    Thread(target=read_pages, args=(stream, arrivals), daemon=True).start()
    print("ready", flush=True)
    pyplot.show()


if __name__ == "__main__":
    main()
