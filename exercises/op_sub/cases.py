import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    sub = TorchReference("sub", torch.sub)
    yield sub.case(x=floats(rng, 1, 3), y=floats(rng, 1, 3))
    yield sub.case("x is transposed", x=floats(rng, 7, 5).T, y=floats(rng, 5, 7))
    yield sub.case(
        "both are slices", x=floats(rng, 37, 50)[:, :45], y=floats(rng, 37, 97)[:, :90:2]
    )
