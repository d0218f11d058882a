import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for rows, cols, block in ((4, 64, 64), (1, 2, 16), (3, 3, 4), (5, 65, 128), (7, 1000, 1024)):
        x = floats(rng, rows, cols) + 5
        y = floats(rng, rows, cols) - x
        if cols == 1000:  # Neither a shift nor a scale changes a correlation.
            x[0] += 1000
            x[1], y[1] = x[1] / 10_000, y[1] / 10_000
        expected = np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(x, y, strict=True)])
        out = Output(expected.astype(np.float32), atol=1e-4)
        yield Case(
            f"{rows} by {cols}",
            Launch("correlate", rows, x=x, y=y, out=out, cols=cols, BLOCK=block),
        )
