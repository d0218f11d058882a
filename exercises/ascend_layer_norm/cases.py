import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, rows, cols in (
        (1, 1, 1),
        (2, 3, 13),
        (1, 67, 72),
        (48, 5, 781),
        (4, 5, 4091),
        (3, 7, 4096),
    ):
        eps = 1e-3 if cols == 781 else 1e-5
        x = floats(rng, rows, cols)
        x[:, -1] = cols**0.5 / 2  # Too large to lose.
        x[1::2] += 1000
        x[2::4] *= eps**0.5
        x[8::8] = 0.5  # No variance at all.
        w, b = floats(rng, 2, cols)
        centred = x - x.mean(axis=1, keepdims=True, dtype=np.float64)
        normal = centred / np.sqrt(centred.var(axis=1, keepdims=True) + eps)
        # Values near 1,000 have few decimals, and `Rsqrt` is good to 8 bits.
        slack = np.where(x > 500, 5e-3, 1e-4) + 4e-3 * abs(normal * w)
        y = Output(np.float32(normal * w + b), atol=slack)
        launch = Launch("layer_norm", cores, x=x, w=w, b=b, y=y, rows=rows, cols=cols, eps=eps)
        yield Case(f"cores={cores} shape={rows}x{cols}", launch)
