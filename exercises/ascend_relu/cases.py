import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, count in ((1, 8), (2, 64), (40, 104), (3, 4088), (8, 4096)):
        x = floats(rng, cores * count)
        x[2:7] = 3e38, -3e38, 1e-30, -1e-30, 0
        launch = Launch("relu", cores, x=x, y=Output(np.maximum(x, 0), atol=0), count=count)
        yield Case(f"cores={cores} count={count}", launch)
