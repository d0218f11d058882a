import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    pool = TorchReference("max_pool2d", F.max_pool2d, tolerance=0)
    yield pool.case(x=floats(rng, 2, 2, 5, 7), size=2, stride=2, padding=0)
    yield pool.case(
        "all negative, padded", x=-abs(floats(rng, 1, 2, 21, 27)), size=3, stride=2, padding=1
    )
    lowest = np.float32(rng.uniform(-3e38, -2e38, (1, 1, 9, 6)))
    yield pool.case("near the lowest float", x=lowest, size=4, stride=3, padding=2)
    yield pool.case(x=floats(rng, 1, 1, 1, 1), size=1, stride=1, padding=0)
    x = floats(rng, 1, 1, 7, 30)
    x[..., :7], x[..., 6, 16] = -np.inf, np.inf
    yield pool.case("infinities, and gaps between windows", x=x, size=9, stride=10, padding=2)
