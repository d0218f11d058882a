import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    mul = TorchReference("mul", torch.mul)
    for rows, cols in (1, 1), (67, 3), (2, 2100):
        yield mul.case(x=floats(rng, rows, cols), y=floats(rng, cols))
    x = floats(rng, 37, 131)
    yield mul.case(x=x, y=floats(rng, 131), budget=Budget(bytes_read=1.25 * x.nbytes))
