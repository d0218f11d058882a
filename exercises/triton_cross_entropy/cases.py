import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats
from course_kit.exercises.inputs import with_peaks


def cases(rng):
    for rows, cols, scale, shift in (
        (1, 1, 1, 0),
        (5, 10, 1, 0),
        (4, 64, 1, 9000),
        (6, 100, 1, -9000),
        (9, 1000, 300, 0),
    ):
        scores = floats(rng, rows, cols) * scale + shift
        labels = rng.integers(0, cols, rows, dtype=np.int32)
        if rows > 1:
            labels[:2] = 0, cols - 1
            with_peaks(scores[-2:])
        exact = scores.astype(np.float64)
        losses = np.logaddexp.reduce(exact, axis=1) - exact[np.arange(rows), labels]
        losses = Output(losses.astype(np.float32), atol=1e-5 + 5e-7 * abs(scores).max(axis=1))
        block = 1 << (cols - 1).bit_length()
        launch = Launch(
            "cross_entropy",
            rows,
            scores=scores,
            labels=labels,
            losses=losses,
            cols=cols,
            BLOCK=block,
        )
        yield Case(f"{rows} by {cols}, about {shift} ± {scale}", launch)
