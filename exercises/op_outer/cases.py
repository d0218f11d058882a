import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    outer = TorchReference("outer", torch.outer)
    for rows, cols in (1, 1), (258, 3), (2, 1100):
        yield outer.case(x=floats(rng, rows), y=floats(rng, cols))
    budget = Budget(bytes_read=67 * 200 * 4 // 4)
    yield outer.case(x=floats(rng, 67), y=floats(rng, 200), budget=budget)
