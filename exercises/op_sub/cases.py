import numpy as np
import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    sub = TorchReference("sub", torch.sub)
    yield sub.case(x=floats(rng, 1, 1), y=floats(rng, 1, 1))
    yield sub.case("x is transposed", x=floats(rng, 7, 5).T, y=floats(rng, 5, 7))
    yield sub.case(
        "both are slices", x=floats(rng, 37, 50)[:, :45], y=floats(rng, 37, 97)[:, :90:2]
    )
    yield sub.case("both are transposed", x=floats(rng, 3, 2).T, y=floats(rng, 3, 2).T)
    row, column = floats(rng, 1, 1100), floats(rng, 2, 1)
    x, y = np.broadcast_to(row, (2, 1100)), np.broadcast_to(column, (2, 1100))
    yield sub.case("both are expanded", x=x, y=y)
