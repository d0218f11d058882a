import numpy as np
import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def reference(x, y, mode):
    return torch.div(x, y, rounding_mode=mode)


def cases(rng):
    div, whole = TorchReference("div", reference), TorchReference("div", reference, tolerance=0)
    yield div.case(x=floats(rng, 1), y=floats(rng, 1), rounding_mode=None)
    x, y = floats(rng, 2, 3, 701)
    x[0, :4], y[0, :4] = [3e-30, 3e38, 1, -1], [1e-30, -2e38, 0, 0]
    yield div.case(x=x, y=y, rounding_mode=None)
    for mode in "floor", "trunc":
        x = rng.integers(-50, 50, 1025).astype(np.float32)
        y = rng.choice([-7, -3, -0.5, 2, 3], 1025).astype(np.float32)
        # Multiplying by a reciprocal gets the first two wrong, and an int cannot hold the others.
        x[:4], y[:4] = [41, -47, 3e10, 3e10], [41, 47, 2, -0.5]
        # A hair from a whole number, too large for a fraction, and infinite.
        x[4:12] = 2.9999998, -2.9999998, -1e-20, 2**23 + 1, 0.5 - 2**23, -1e30, 1, -1
        y[4:12] = 1, 1, 1, 1, 1, 0.5, 0, 0
        yield whole.case(x=x, y=y, rounding_mode=mode)
