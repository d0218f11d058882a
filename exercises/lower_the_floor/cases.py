import numpy as np

from course_kit.exercises.cases import Budget, Call, Case, Output, floats


def cases(rng):
    for n, a, b in (
        (1, 0.25, 3.0),
        (256, 1e6, 0.0),
        (300, -2.0, 0.75),
        (515, 0.0, 0.5),
        (8193, 1.5, -0.25),  # One past whole blocks, however many elements a thread takes.
    ):
        x = floats(rng, n)
        y = Output(np.maximum(a * x + b, 0))
        call = Call("activate", x=x, y=y, a=a, b=b, n=n)
        yield Case(f"n={n}", call, budget=Budget(bytes_moved=8 * n))
