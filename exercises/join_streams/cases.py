import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def never(waits):
    return "The host waits for an input. Make the stream wait instead." if waits.any() else None


def cases(rng):
    for n in (1, 256, 257, 4097):
        a, b = floats(rng, n), floats(rng, n)
        waits = Output(np.zeros(2, np.int32), judge=never)
        yield Case(f"n={n}", Call("queue_difference", a=a, b=b, c=Output(a - b), waits=waits))
