"""Which parts of a source are for the host and which for the device, read without preprocessing."""

import re

from course_kit.sim.rewrite.outline import Function, outline
from course_kit.sim.rewrite.unit import Unit
from course_kit.sim.tokens import Token, tokenize

_MACRO = re.compile(r"\s*#\s*define\s+(\w+)")
_DEVICE_MARKER = re.compile(r"\b__(global|device|aicore)__\b")


def device_tokens(text: str) -> list[Token]:
    """All but the functions that only the host runs. The bodies of macros come first."""
    unit, macros = Unit(text), _macros(text)
    markers = {found[1] for found, token in macros if _DEVICE_MARKER.search(token.text)}
    on_host = {
        index
        for function in outline(unit).functions
        if function.body and not _may_be_on_device(function, markers)
        for index in range(function.start, function.body[1] + 1)
    }
    return [
        *(
            each
            for found, token in macros
            for each in tokenize(text, token.start + found.end(), token.end)
        ),
        *(token for index, token in enumerate(unit.tokens) if index not in on_host),
    ]


def is_all_for_the_device(text: str) -> bool:
    """Whether a compiler's pass for the host would see nothing that the device's pass does not."""
    if re.search(r"__host__|_ARCH__|<<<|#\s*include\s*\"", text):
        return False
    return not any(each.body and each.on_host for each in outline(Unit(text)).functions)


def _may_be_on_device(function: Function, markers: set[str]) -> bool:
    return function.on_device or not markers.isdisjoint(function.specifiers)


def _macros(text: str) -> list[tuple["re.Match[str]", Token]]:
    directives = (token for token in tokenize(text) if token.kind == "directive")
    return [(found, token) for token in directives if (found := _MACRO.match(token.text))]
