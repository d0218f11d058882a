import numpy as np
import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    div = TorchReference("div", lambda x, y, mode: torch.div(x, y, rounding_mode=mode))
    yield div.case(x=floats(rng, 3, 701), y=floats(rng, 3, 701), rounding_mode=None)
    for mode in "floor", "trunc":
        x = rng.integers(-50, 50, 1025).astype(np.float32)
        y = rng.choice([-7, -3, -0.5, 2, 3], 1025).astype(np.float32)
        # Multiplying by a reciprocal gets the first two wrong, and an int cannot hold the others.
        x[:4], y[:4] = [41, -47, 3e10, 3e10], [41, 47, 2, -0.5]
        yield div.case(x=x, y=y, rounding_mode=mode)
