import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div


def cases(rng):
    for chip, lanes in (("sm_90", 32), ("mp_22", 128)):
        for n in (1, 20, 257, 1000):
            limit = 10**9 if n == 257 else 1000  # More digits than a float holds.
            x = rng.integers(-limit, limit, n, dtype=np.int32)
            y = Output(np.diff(x, prepend=np.int32(0)))
            launch = Launch("differences", ceil_div(n, 256), 256, x=x, y=y, n=n)
            budget = Budget(bytes_read=int(1.1 * x.nbytes))
            yield Case(f"n={n}, {lanes} lanes", launch, chip=chip, budget=budget)
