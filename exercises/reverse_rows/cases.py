import numpy as np

from course_kit.exercises.cases import Case, Launch, Output


def cases(rng):
    for rows, width in ((1, 1), (2, 5), (3, 64), (3, 201), (2, 4500)):
        x = rng.integers(-1000, 1000, (rows, width), dtype=np.int32)
        reversed_x = Output(x[:, ::-1].copy(), start=x)
        launch = Launch("reverse_rows", rows, 64, 4 * width, x=reversed_x, width=width)
        yield Case(f"{rows} x {width}", launch)
