import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output


def cases(rng):
    for chip, lanes in (("sm_90", 32), ("mp_22", 128)):
        for rows, width in ((1, 1), (3, 20), (5, 256), (33, lanes + 1), (2, 2100)):
            x = rng.integers(1, 100, (rows, width)).astype(np.float32) / 64  # Sums are exact.
            x[1:2] /= 2**30
            x[2:3] *= 2**30
            shares = Output(x / x.sum(axis=1, keepdims=True), start=x, atol=0)
            launch = Launch("rows_to_shares", 2, 256, x=shares, rows=rows, width=width)
            budget = Budget(barriers=0, bytes_read=2 * x.nbytes)
            yield Case(f"{rows} x {width}, {lanes} lanes", launch, chip=chip, budget=budget)
