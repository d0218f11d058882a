import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for half in (1, 3, 500, 3 * 2**14 + 1):
        x = floats(rng, 2 * half)
        swapped = Output(np.roll(x, half), start=x, rtol=0, atol=0)
        yield Case(f"half={half}", Call("swap_halves", d_x=swapped, half=half))
