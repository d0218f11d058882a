import numpy as np
import torch

from course_kit.exercises.cases import Call, Case, Output, floats
from course_kit.exercises.reference import TorchReference


def both_transposed(x, y):
    def judge(result):
        if not result.flags.c_contiguous:
            return "The result must be contiguous. `empty_like` keeps the strides of a transpose."
        return None if np.allclose(result, x - y, atol=1e-5) else "The result is not `x - y`."

    return Case("both are transposed", Call("sub", x=x, y=y, returns=Output(x - y, judge=judge)))


def cases(rng):
    sub = TorchReference("sub", torch.sub)
    yield sub.case(x=floats(rng, 1, 1), y=floats(rng, 1, 1))
    yield sub.case("x is transposed", x=floats(rng, 7, 5).T, y=floats(rng, 5, 7))
    yield sub.case(
        "both are slices", x=floats(rng, 37, 50)[:, :45], y=floats(rng, 37, 97)[:, :90:2]
    )
    yield both_transposed(floats(rng, 9, 6).T, floats(rng, 9, 6).T)
    row, column = floats(rng, 1, 1100), floats(rng, 2, 1)
    x, y = np.broadcast_to(row, (2, 1100)), np.broadcast_to(column, (2, 1100))
    yield sub.case("both are expanded", x=x, y=y)
