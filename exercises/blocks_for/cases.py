import numpy as np

from course_kit.exercises.cases import Call, Case, Output, ceil_div


def cases(rng):
    large = int(rng.integers(2**20, 2**21)) * 96 + 1
    for n, threads in (
        (0, 256),
        (1, 256),
        (1024, 256),
        (2**24 + 1, 256),
        (large, 96),
        (2**31 - 2, 7),
        (2**31 - 1, 1),
        (2**31 - 1, 1024),
    ):
        blocks = Output(np.int32([ceil_div(n, threads)]))
        yield Case(
            f"n={n}, threads={threads}", Call("blocks_for", n=n, threads=threads, blocks=blocks)
        )
