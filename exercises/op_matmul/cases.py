import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    matmul = TorchReference("matmul", torch.matmul, tolerance=1e-4)
    yield matmul.case(a=floats(rng, 1, 5), b=floats(rng, 5, 3))
    m, k, n = 70, 65, 37
    yield matmul.case(a=floats(rng, m, k), b=floats(rng, k, n), budget=Budget(bytes_read=m * n * k))
