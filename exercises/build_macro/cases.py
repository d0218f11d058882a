import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    uses = {
        "ROUND_UP(n, BLOCK_FLOATS)": 104,
        "ROUND_UP(n, 8 + 8)": 112,
        "ROUND_UP(n >> 1, 8)": 56,
        "1040 / ROUND_UP(n, 8)": 10,
        "n % BLOCK_FLOATS": 4,
        "ROUND_UP(n, 3 << 2)": 108,
    }
    for use, (text, value) in enumerate(uses.items()):
        yield Case(
            f"{text} with n=100", Call("expand", use=use, n=100, value=Output(np.int32([value])))
        )
    for n, rounded in ((1, 8), (96, 96), (97, 104)):
        call = Call("expand", use=0, n=n, value=Output(np.int32([rounded])))
        yield Case(f"ROUND_UP(n, BLOCK_FLOATS) with n={n}", call)
