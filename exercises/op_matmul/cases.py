import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    matmul = TorchReference("matmul", torch.matmul, tolerance=1e-4)
    for m, k, n in (1, 1, 1), (2, 5, 3), (3, 258, 66):
        yield matmul.case(a=floats(rng, m, k), b=floats(rng, k, n))
    m, k, n = 70, 65, 37
    yield matmul.case(a=floats(rng, m, k), b=floats(rng, k, n), budget=Budget(bytes_read=m * n * k))
