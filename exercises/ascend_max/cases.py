import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, Scratch, floats


def launches(cores, x):
    partial = Scratch(cores)
    yield Launch("largest", cores, x=x, out=partial, n=x.size)
    yield Launch("largest", 1, x=partial, out=Output([x.max()], rtol=0, atol=0), n=cores)


def cases(rng):
    def peaked(n, place):
        x = floats(rng, n)
        x[place] = x.max() + 1
        return x

    for cores, n, shift, place in (
        (1, 5, -20, 3),
        (4, 4097, 0, -1),
        (48, 3001, -20, 2047),
        (2, 100_003, -1e38, 0),
    ):
        x = peaked(n, place) * max(1, -shift / 20) + shift
        yield Case(f"cores={cores} n={n}", *launches(cores, x))
    lowest = np.float32([np.finfo(np.float32).min])
    yield Case("cores=3 n=1, the lowest float", *launches(3, lowest))
    places = (63, 64, 1024, 2111, 2119)
    yield Case(
        "cores=2 n=2120, largest in several places in turn",
        *(step for place in places for step in launches(2, 1e30 * peaked(2120, place))),
    )
