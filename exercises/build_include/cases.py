import numpy as np

from course_kit.exercises.cases import Call, Case, Output, ceil_div


def cases(rng):
    for n in (1, 2048, 2049, 1_000_000):
        cores = Output(np.int32([min(ceil_div(n, 2048), 48)]))
        yield Case(f"n={n}", Call("CoresFor", n=n, cores=cores))
