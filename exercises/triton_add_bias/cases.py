import numpy as np

from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    matrices = {
        "32 by 32": floats(rng, 32, 32),
        "1 by 1": floats(rng, 1, 1),
        "20 by 37": floats(rng, 20, 37),
        "a transpose, 32 by 48": floats(rng, 48, 32).T,
        "every other column, 50 by 9": floats(rng, 50, 18)[:, ::2],
        "an expanded row, 3 by 270": np.broadcast_to(floats(rng, 270), (3, 270)),
        "an expanded column, 130 by 3": np.broadcast_to(floats(rng, 130, 1), (130, 3)),
    }
    for name, x in matrices.items():
        bias = floats(rng, x.shape[1])
        yield Case(name, Call("add_bias", x=x, bias=bias, returns=Output(x + bias)))
