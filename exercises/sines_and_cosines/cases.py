import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n in (2, 256, 258, 3002):
        x = floats(rng, n)
        x[2::3] *= 6  # Angles of more than a turn.
        y = Output(np.where(np.arange(n) % 2 == 0, np.sin(x), np.cos(x)))
        launch = Launch("encode", ceil_div(n, 256), 256, x=x, y=y, n=n)
        yield Case(f"n={n}", launch, budget=Budget(divergent_branches=3))
