import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for rows, columns in ((1, 1), (7, 2), (3, 100), (3, 129), (2, 4201), (8, 1024)):
        a, x = floats(rng, rows, columns), floats(rng, columns)
        y = Output((a.astype(float) @ x).astype(np.float32), atol=1e-5 * (abs(a) @ abs(x)))
        launch = Launch("matvec", rows, 128, a=a, x=x, y=y, columns=columns)
        budget = Budget(efficiency=0.9) if columns == 1024 else None
        yield Case(f"{rows} x {columns}", launch, budget=budget)
