import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    for n in (1, 64, 65, 128, 200, 4097, 8300):
        x = rng.integers(1, 10, n, dtype=np.int32)
        if n == 4097:
            x = 60_001 * x - 150_000  # Both signs, and more digits than a float holds.
        scanned = Output(np.cumsum(x, dtype=np.int32), start=x)
        yield Case(f"n={n}", Call("scan", x=scanned, n=n))
