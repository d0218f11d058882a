import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div


def cases(rng):
    for n in (1, 64, 65, 70, 128, 257):
        x = rng.integers(-500, 500, n, dtype=np.int32)
        if n == 65:
            x[:] = 7  # All tie.
        if n > 128:
            x[[0, 1, 2, -1]] = 2**31 - 1, 2**31 - 2, 1 - 2**31, -(2**31)
        ranks = Output((x[None, :] < x[:, None]).sum(axis=1, dtype=np.int32))
        yield Case(f"n={n}", Launch("count_smaller", ceil_div(n, 64), 64, x=x, ranks=ranks, n=n))
