import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for name, x in (
        ("two columns", np.float32([[1, -3]])),
        ("around zero", floats(rng, 2, 2100) + np.linspace(-3, 3, 2100, dtype=np.float32) ** 3),
        ("air pressures", 101_325 + 10 * floats(rng, 4, 1001)),
        ("far below zero", -101_325 + 10 * floats(rng, 2, 129)),
        ("small values", 1e-4 * floats(rng, 3, 33)),
    ):
        variance = Output(np.float32(x.astype(float).var(axis=1, ddof=1)), rtol=1e-3, atol=0)
        launch = Launch("row_variance", len(x), 128, x=x, variance=variance, columns=x.shape[1])
        yield Case(name, launch)
