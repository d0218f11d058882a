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
        x, w = floats(rng, rows, cols), floats(rng, cols)
        x[:, -1] = cols**0.5 / 2  # Too large to lose.
        x[1::4] *= 1e-3
        x[2::4] = 0
        x[3::4] *= -1e6
        # `Rsqrt` is good to 8 bits.
        y = Output(x / np.sqrt((x * x).mean(axis=1, keepdims=True) + eps) * w, rtol=4e-3)
        yield Case(
            f"cores={cores} shape={rows}x{cols}",
            Launch("rms_norm", cores, x=x, w=w, y=y, rows=rows, cols=cols, eps=eps),
        )
