import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n in (1, 2, 5, 256, 257, 1000, 100_003):
        x = floats(rng, n)
        padded = np.pad(x, 1, mode="edge")
        y = Output((padded[:-2] + x + padded[2:]) / 3)
        yield Case(f"n={n}", Launch("smooth", ceil_div(n, 256), 256, x=x, y=y, n=n))
