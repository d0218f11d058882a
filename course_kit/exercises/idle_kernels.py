"""Find an answer whose kernels are only for show: it is still right when they do nothing."""

import re
from collections.abc import Callable

from course_kit.exercises.variants import edited
from course_kit.exercises.verdict import Remark, Verdict
from course_kit.sim.rewrite.outline import outline
from course_kit.sim.rewrite.unit import Unit
from course_kit.sim.sides import device_tokens
from course_kit.source import Source

_HOST_MAY_COMPUTE = frozenset({"for", "while", "goto", "std"})
_LAUNCHED = re.compile(r"(\w+)\s*(?:<[^<>]*>\s*)?<<<")


def idle_kernels(answer: Source, check: Callable[[Source], Verdict]) -> Remark | None:
    text = answer.text
    unit = Unit(text)
    kernels = [each for each in outline(unit).functions if each.is_kernel]
    launched = _LAUNCHED.findall(text)
    # A kernel that is the driver's, or that a macro makes, would go on working.
    own = {each.name for each in kernels if each.body}
    if not own.issuperset(launched) or len(launched) != text.count("<<<") or "LaunchKernel" in text:
        return None
    on_device = set(device_tokens(text))
    # The check costs a build, which most answers are spared.
    if not any(each.text in _HOST_MAY_COMPUTE and each not in on_device for each in unit.tokens):
        return None
    edits = {unit.tokens[each.body[0]]: "{ return;" for each in kernels if each.body}
    return Remark("idle-kernels") if edits and check(edited(answer, edits)).passed else None
