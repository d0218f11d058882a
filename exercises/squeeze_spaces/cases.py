import numpy as np

from course_kit.exercises.cases import Case, Launch, Output


def cases(rng):
    full = rng.choice(list("abcdefgh   "), 63)
    for words in (
        "a",
        " ",
        "   ",
        "a\0 " * 11,
        " to be or  not to be ",
        "".join(full) + "z",
        "\t\n!é" + "x" * 59,
    ):
        text = np.frombuffer(words.encode(), np.int8).copy()
        kept = text[text != ord(" ")]
        rest = (0, text.size - kept.size)
        out = Output(np.pad(kept, rest, constant_values=ord("#")), start=ord("#"))
        length = Output(np.int32([kept.size]))
        launch = Launch("squeeze", 1, 64, text=text, out=out, length=length, n=text.size)
        yield Case(f"{text.size} characters, {kept.size} to keep", launch)
