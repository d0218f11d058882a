import numpy as np
import torch

from course_kit.exercises.cases import Budget, Call, Case, Output, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    std = TorchReference("std", lambda x: torch.std(x, dim=1), tolerance=2e-4)
    yield std.case(x=np.float32([[1, -3], [2, 2]]))
    yield std.case("a mean of 1,000", x=floats(rng, 3, 257) + 1000)
    x = floats(rng, 1, 9216) + np.linspace(0, 9, 9216, dtype=np.float32)
    yield std.case("a rising row", x=x, budget=Budget(bytes_read=x.nbytes))
    x = floats(rng, 2, 35) * np.float32([[1e-8], [1e12]])
    result = Output(np.float32(x.std(axis=1, ddof=1, dtype=float)), rtol=2e-4, atol=0)
    yield Case("a tiny spread, and a huge one", Call("std", x=x, returns=result))
