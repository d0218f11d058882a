import numpy as np
import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    std = TorchReference("std", lambda x: torch.std(x, dim=1), tolerance=2e-4)
    yield std.case(x=np.float32([[1, -3], [2, 2]]))
    yield std.case("a mean of 1,000", x=floats(rng, 3, 257) + 1000)
    x = floats(rng, 1, 4100) + np.linspace(0, 9, 4100, dtype=np.float32)
    yield std.case("a rising row", x=x, budget=Budget(bytes_read=x.nbytes))
