import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, ceil_div, floats


def cases(rng):
    for m, n, k in ((1, 1, 1), (20, 40, 32), (32, 32, 96), (45, 70, 75), (70, 3, 129)):
        x, w, bias = floats(rng, m, k), floats(rng, k, n), floats(rng, n)
        out = Output(np.maximum(x @ w + bias, 0), atol=1e-4)
        grid = (ceil_div(m, 32), ceil_div(n, 32))
        launch = Launch("dense", grid, x=x, w=w, bias=bias, out=out, m=m, n=n, k=k, TILE=32)
        yield Case(f"m={m}, n={n}, k={k}", launch)
