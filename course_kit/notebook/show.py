"""Put things in front of the reader: in a notebook as HTML, anywhere else as text."""

import contextlib
import sys
from collections.abc import Iterator

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from course_kit.errors import KitError
from course_kit.render.html import render_template
from course_kit.render.safe import clipped_log


class Stop(KitError):
    """Ends the cell, and Run All, with one line in place of a traceback."""


def show(html: str, text: str) -> None:
    if get_ipython() is None:
        print(text, file=sys.stderr)
    else:
        display({"text/html": html, "text/plain": text}, raw=True)


def say(text: str, *, warnings: str = "") -> None:
    """A remark of the kit's own, set apart from what programs print."""
    log = clipped_log(warnings)
    show(_remark(text, log), f"{log}\n{text}".strip())


class StatusLine:
    """One output that can be rewritten, or taken away. Outside a notebook it shows nothing."""

    def __init__(self) -> None:
        self._handle: DisplayHandle | None = None

    def set(self, text: str) -> None:
        self.show(_remark(text) if text else "", text)

    def show(self, html: str, text: str) -> None:
        if not hasattr(get_ipython(), "kernel"):
            return
        forms = {"text/html": html, "text/plain": text}
        if self._handle:
            self._handle.update(forms, raw=True)
        elif text:
            self._handle = display(forms, raw=True, display_id=True)


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """Answer the interrupt button with one line, not with a traceback through the kit."""
    try:
        yield
    except KeyboardInterrupt:
        raise Stop("Interrupted. Nothing is left running.") from None


def _remark(text: str, log: str = "") -> str:
    return render_template("remark.html", text=text, log=log)
