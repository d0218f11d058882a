import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def reference(x, w_gate, w_up):
    return F.silu(F.linear(x, w_gate)) * F.linear(x, w_up)


def cases(rng):
    swiglu = TorchReference("swiglu", reference, tolerance=1e-4)
    for m, k, n in (1, 1, 1), (2, 3, 5), (35, 65, 70):
        w_gate, w_up = floats(rng, 2, n, k) / 4
        budget = Budget(bytes_written=4 * m * n)
        yield swiglu.case(x=floats(rng, m, k), w_gate=w_gate, w_up=w_up, budget=budget)
    x, w = np.float32([[100, 1], [-100, 2]]), np.float32([[1, 0], [2, -1], [0, 3]])
    yield swiglu.case("large gates", x=x, w_gate=w, w_up=w[::-1].copy())
