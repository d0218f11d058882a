import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, n in ((1, 1), (48, 11), (1, 2120), (7, 8192), (3, 4097), (2, 100_003)):
        x = floats(rng, n) + 2
        x[-1] = -n / 8  # Too large to lose.
        if cores == 7:
            x *= -1e-6
        out = Output(np.float32([x.mean(dtype=np.float64)]), start=0, rtol=1e-4, atol=0)
        yield Case(f"cores={cores} n={n}", Launch("mean", cores, x=x, out=out, n=n))
