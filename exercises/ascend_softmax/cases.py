import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats
from course_kit.exercises.inputs import with_peaks


def cases(rng):
    for cores, rows, cols in (
        (1, 1, 1),
        (2, 3, 13),
        (1, 67, 72),
        (48, 5, 781),
        (4, 5, 4091),
        (3, 7, 4096),
    ):
        x = floats(rng, rows, cols) + np.resize(np.float32([1000, -1000, 0]), (rows, 1))
        x[:, -1] += 5  # Too large a share to lose.
        if rows > 3:
            with_peaks(x[3:])
        x[8::8] = x[8::8, :1]  # All tie for the maximum.
        powers = np.exp(x - x.max(axis=1, keepdims=True))
        # `Reciprocal` is good to 8 bits.
        y = Output(powers / powers.sum(axis=1, keepdims=True), rtol=4e-3, atol=1e-9)
        yield Case(
            f"cores={cores} shape={rows}x{cols}",
            Launch("softmax", cores, x=x, y=y, rows=rows, cols=cols),
        )
