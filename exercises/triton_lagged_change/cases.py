import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n, lag in ((1, 0), (50, 70), (300, 300), (513, 512), (1000, 1), (4096, 2100), (5001, 8)):
        x = floats(rng, n)
        expected = np.zeros_like(x)
        expected[: max(n - lag, 0)] = x[lag:] - x[: max(n - lag, 0)]
        launch = Launch(
            "change",
            ceil_div(n, 2048),
            x=x,
            out=Output(expected),
            n=n,
            lag=lag,
            SHARE=2048,
            TILE=512,
        )
        yield Case(f"n={n}, lag={lag}", launch)
