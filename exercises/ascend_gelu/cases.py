import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, n in ((1, 1), (48, 13), (1, 4096), (5, 10_313), (2, 100_353)):
        x = 2 * floats(rng, n)
        x[1:8] = np.float32([-100, -12, 12, 100, 0, -1e6, 1e6])[: n - 1]
        y = 0.5 * x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3)))
        out = Output(y, rtol=4e-3)  # `Reciprocal` is good to 8 bits.
        yield Case(f"cores={cores} n={n}", Launch("gelu", cores, x=x, y=out, n=n))
