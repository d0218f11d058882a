import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div

GONE = "The last warp is not full here. A shuffle from a lane that has returned gives garbage."


def cases(rng):
    for chip, lanes in (("sm_90", 32), ("mp_22", 128)):
        for n in (5, 256, 257, 10_003):
            x = rng.integers(-1000, 1000, n, dtype=np.int32)
            if n == 257:
                x = 4001 * x + 3_000_000  # More digits than a float holds.
            hint = GONE if n % lanes else "Are all the lanes of a warp gathered?"
            total = Output(np.int32([x.sum()]), start=0)
            launch = Launch("warp_sum", ceil_div(n, 256), 256, x=x, total=total, n=n)
            yield Case(f"n={n}, {lanes} lanes", launch, chip=chip, hint=hint)
