import numpy as np
import torch

from course_kit.exercises.cases import Call, Case, Output, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    var = TorchReference("var", lambda x: torch.var(x, dim=1), tolerance=2e-4)
    yield var.case(x=np.float32([[1, -3], [2, 2]]))
    x = floats(rng, 1, 4097) + np.linspace(0, 9, 4097, dtype=np.float32)
    x[0, -1] = 500  # Too large to lose.
    yield var.case("a long, rising row", x=x)
    yield var.case("a mean of 1,000", x=floats(rng, 3, 301) + 1000)
    x = floats(rng, 2, 1024) * np.float32([[1e-8], [1e12]])
    result = Output(np.float32(x.var(axis=1, ddof=1, dtype=float)), rtol=2e-4, atol=0)
    yield Case("a tiny spread, and a huge one", Call("var", x=x, returns=result))
