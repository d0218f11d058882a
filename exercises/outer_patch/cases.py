import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for m, n in ((1, 1), (49, 1), (20, 70), (64, 64), (65, 128), (131, 45)):
        u, v = floats(rng, m), floats(rng, n)
        grid = (ceil_div(n, 64), ceil_div(m, 64))
        launch = Launch("outer", grid, (16, 16), u=u, v=v, out=Output(np.outer(u, v)), m=m, n=n)
        budget = Budget(bytes_read=2 * m * n) if m == n == 64 else None
        yield Case(f"{m} x {n}", launch, budget=budget)
