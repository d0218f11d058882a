import numpy as np

from course_kit.exercises.cases import Case, Launch, Output


def cases(rng):
    for cores, n in ((1, 1), (48, 21), (1, 4096), (5, 10_313), (2, 100_353)):
        x = rng.uniform(-14, 14, n).astype(np.float16)
        x[:6] = [-12, -100, 100, 0, -60_000, 60_000][:n]
        wide = x.astype(np.float64)
        exact = wide * np.exp(-np.logaddexp(0, -wide))
        # `Reciprocal` is good to 8 bits.
        y = Output(exact.astype(np.float16), rtol=5e-3, atol=2e-7)
        yield Case(f"cores={cores} n={n}", Launch("silu", cores, x=x, y=y, n=n))
