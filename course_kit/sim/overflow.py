"""Tell an index that has overflowed from one that merely went below zero.

Checking every signed sum and product would slow each kernel, so the index itself is the evidence.
"""

import re

from course_kit.findings import Fact, Finding

_WRAP = 2**32
_LEAST_AFTER_OVERFLOW = 2**16  # Nearer to zero, a subtraction is the likelier cause.


def overflowed_index(finding: Finding, source: str) -> dict[str, Fact] | None:
    """The diagnosis of an access before the start of a buffer, in a file with this text."""
    buffer, offset, size = finding.buffer, finding.offset, finding.size
    if not buffer or offset is None or not size or offset >= 0:
        return None
    # An index may count smaller things than are accessed, as in `*(float4*)&x[i]`.
    for each in (size, 8, 4, 2, 1):
        is_far = each <= size and -_WRAP // 2 <= offset // each < -_LEAST_AFTER_OVERFLOW
        if is_far and offset + _WRAP * each < buffer.size:
            return {"diagnosis": "index-overflow", "intended": offset // each + _WRAP}
    operators = _operators_behind(finding, source)
    if "%" in operators and -offset < buffer.size:
        return {"diagnosis": "negative-remainder"}
    is_far = -_WRAP // 2 <= offset // size < -max(_LEAST_AFTER_OVERFLOW, buffer.size // size)
    return {"diagnosis": "index-may-overflow"} if is_far and "*" in operators else None


def _operators_behind(finding: Finding, source: str) -> set[str]:
    """Those in the line's subscripts, and in the nearest assignment to each name that they use."""
    subscripts = " ".join(re.findall(r"\[([^\[\]]*)\]", finding.place.text))
    above = "\n".join(source.splitlines()[: finding.place.line])
    names = set(re.findall(r"[A-Za-z_]\w*", subscripts))
    values = (re.findall(rf"\b{name}\s*=([^=;,][^;,]*)", above)[-1:] for name in names)
    text = " ".join([subscripts, *(value for last in values for value in last)])
    # The usual start of a thread's own number does not overflow.
    return set(re.sub(r"block\w+\.\w\s*\*\s*block\w+\.\w", "", text)) & {"%", "*"}
