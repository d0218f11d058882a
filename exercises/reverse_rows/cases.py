import numpy as np

from course_kit.exercises.cases import Case, Launch, Output


def cases(rng):
    for rows, width in ((1, 1), (2, 5), (7, 2), (3, 64), (2, 65), (3, 201), (2, 4500)):
        limit = 2**31 if width > 64 else 1000
        x = rng.integers(-limit, limit, (rows, width), dtype=np.int32)
        reversed_x = Output(x[:, ::-1].copy(), start=x)
        launch = Launch("reverse_rows", rows, 64, 4 * width, x=reversed_x, width=width)
        yield Case(f"{rows} x {width}", launch)
