import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, n in ((1, 1), (1, 24), (48, 2192), (1, 4096), (3, 10_007), (1, 100_003)):
        x = floats(rng, n, dtype=np.float16)
        x[1:4] = np.float16([11, -7, -60_000])[: n - 1]
        y = Output(np.exp(x), atol=1e-4)
        yield Case(f"cores={cores} n={n}", Launch("exp_half", cores, x=x, y=y, n=n))
