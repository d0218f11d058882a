"""Tell whether running a program again could change anything outside it."""

import re

from course_kit.source import KIT_PREFIX, Program
from course_kit.toolchains.staging import find_includes

THE_KITS_LINES = re.compile(rf'(?ms)^#line \d+ "{KIT_PREFIX}.*?(?=^#line |\Z)'.encode())
COMMENT_OR_STRING = re.compile(rb"""(?s)//[^\n]*|/\*.*?\*/|'\\?"'|"(?:\\.|[^"\\\n])*\"""")
OPENED_TO_READ = re.compile(rb'\bfopen(?=\s*\([^;()]*,\s*"r[bt]?"\s*\))')
# The C and C++ libraries' ways to change a file, start a program or reach another one.
ACTS_OUTSIDE = re.compile(
    rb"\b(?:(?:f|fre|p|dl|shm_|mq_|sem_)?open(?:at|64|_s)?|creat|mk(?:dir|fifo|nod|d?s?temp)\w*"
    rb"|remove|rename\w*|rmdir|(?:un|sym)?link(?:at)?|truncate|ch(?:mod|own)|system|v?fork|kill"
    rb"|exec[lv]\w*|posix_spawnp?|socket|syscall|shmget)\s*\("
    rb"|\b(?:basic_|w)?(?:o?fstream|filebuf)\b|\bfilesystem\b|\bios(?:_base)?::(?:out|app)\b"
)


def can_repeat_unnoticed(program: Program) -> bool:
    """False if in doubt. The kit's own harness only writes its results again."""
    if program.language == "python":
        return False
    includes = find_includes(program)
    own = [source.data for source in program.sources if not source.name.startswith(KIT_PREFIX)]
    return includes.complete and not any(map(_acts_outside, [*own, *includes.own.values()]))


def _acts_outside(text: bytes) -> bool:
    for harmless in (THE_KITS_LINES, OPENED_TO_READ, COMMENT_OR_STRING):
        text = harmless.sub(b" ", text)
    return bool(ACTS_OUTSIDE.search(text))
