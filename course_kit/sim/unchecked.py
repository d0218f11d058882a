"""Notes on what a program's source uses, and the simulator cannot give as a device would."""

import re

from course_kit.findings import Report
from course_kit.source import Program

_STAND_INS = re.compile(
    rb"(?:\.|->)\s*(?:(?:c|memoryC)lockRate|memoryBusWidth|l2CacheSize|pci[A-Z]\w+|uuid"
    rb"|maxTexture\w+|persistingL2CacheMaxSize|singleToDoublePrecisionPerfRatio)\b"
    rb"|DevAttr(?:(?:Memory)?ClockRate|GlobalMemoryBusWidth|L2CacheSize|Pci\w+)\b"
)
_WORKS_BESIDE_KERNELS = re.compile(rb"StreamCreate|HostAlloc|MallocHost|HostRegister|[mM]anaged")


def source_notes(program: Program) -> tuple[str, ...]:
    asks = any(_STAND_INS.search(source.data) for source in program.sources)
    return ("stand-in-figures",) if asks else ()


def timeout_notes(report: Report, program: Program) -> tuple[str, ...]:
    """A wait is known for one only if it repeats itself exactly, so others run out of time."""
    side = report.ending.side if report.ending and report.ending.stop == "timeout" else None
    if not side or side.who != "thread":
        return ()
    may_wait = any(_WORKS_BESIDE_KERNELS.search(source.data) for source in program.sources)
    return ("wait-for-later-work",) if may_wait else ()
