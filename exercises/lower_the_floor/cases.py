import numpy as np

from course_kit.exercises.cases import Budget, Call, Case, Output, floats


def cases(rng):
    for n, a, b in (
        (1, 0.25, 3.0),
        (256, 1e6, 0.0),
        (300, -2.0, 0.75),
        (513, 0.0, 0.5),
        (10_003, 1.5, -0.25),
    ):
        x = floats(rng, n)
        y = Output(np.maximum(a * x + b, 0))
        call = Call("activate", x=x, y=y, a=a, b=b, n=n)
        yield Case(f"n={n}", call, budget=Budget(bytes_moved=8 * n))
