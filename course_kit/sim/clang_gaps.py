"""What clang's instrumentation lets through, so that a report claims no more than was checked."""

import re
from dataclasses import replace

from course_kit.findings import Kind, Report
from course_kit.options import Executable
from course_kit.source import KIT_PREFIX

_NUMBERS = rb"(?:float|double|int|unsigned|long|short|char|u?int\d+_t)"
# Each with its note, and the source that runs into it.
_GAPS: dict[Kind, tuple[str, bytes]] = {
    "misaligned": (
        "clang-alignment",
        rb"\b(?:(?:float|u?int)4|(?:double|u?long|u?longlong)[24]|alignas|__align__)\b",
    ),
    "out-of-bounds": (
        "clang-host-arrays",
        rb"\b%s\s+(\w+)\s*\[[\s\S]*Memcpy\w*\s*\([^;]*\b\1\b" % _NUMBERS,
    ),
    "host-pointer-on-device": ("clang-virtual", rb"\bvirtual\b"),
    "uninitialized": (
        "clang-local-arrays",
        rb"__(?:global|device)__(?:(?!\n\})[\s\S])*?[;{]\s*%s\s+\w+\s*\[[^;=]*;" % _NUMBERS,
    ),
    "barrier-divergence": (
        "clang-barriers",
        rb"__device__(?:(?!\n\}|__global__)[\s\S])*?__syncthreads",
    ),
}


def without_gaps(report: Report, executable: Executable) -> Report:
    sources = executable.program.sources
    text = b"\n".join(each.data for each in sources if not each.name.startswith(KIT_PREFIX))
    gaps = {kind: note for kind, (note, use) in _GAPS.items() if re.search(use, text)}
    return replace(
        report,
        checked=tuple(kind for kind in report.checked if kind not in gaps),
        notes=(*report.notes, *gaps.values()),
    )
