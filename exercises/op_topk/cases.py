import numpy as np
import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.inputs import with_peaks
from course_kit.exercises.reference import TorchReference


def leftmost_first(x, k):
    return torch.topk(x, k).values, torch.argsort(x, descending=True, stable=True)[:, :k]


def cases(rng):
    topk = TorchReference("topk", leftmost_first, tolerance=0)
    yield topk.case("all negative, k = cols", x=np.float32(rng.uniform(-3e38, -2e38, (2, 3))), k=3)
    yield topk.case("ties", x=np.tile(np.float32([1, 5, 2]), (1, 99)), k=4)
    x = with_peaks(floats(rng, 2, 2049))
    x[0, [5, 1030]] = x[1, [7, 2048]] = 50  # Ties in different blocks.
    yield topk.case(x=x, k=3)
    yield topk.case(x=floats(rng, 1, 1), k=1)
    most = np.finfo(np.float32).max
    x = np.float32([[-most, -0.0, 0.0, most, -most, most, *(2 + np.arange(11) * 2.0**-22)]])
    yield topk.case("the ends of float32, and values one bit apart", x=x, k=17)
