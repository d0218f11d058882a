import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    mean = TorchReference("mean", torch.mean)
    for shape in (1,), (3,), (7, 43), (2, 4, 128), (257, 257):
        x = floats(rng, *shape) + 2
        x.flat[-1] = -x.size / 8  # Too large to lose.
        yield mean.case(x=x)
