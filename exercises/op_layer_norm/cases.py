import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def reference(x, weight, bias, eps):
    return F.layer_norm(x, x.shape[1:], weight, bias, eps)


def cases(rng):
    for about, x, eps, tolerance in (
        ("one column", floats(rng, 2, 1) / 4, 1e-5, 2e-4),
        ("constant rows", np.zeros((2, 3), np.float32), 1e-5, 2e-4),
        ("a mean of ±1,000", floats(rng, 2, 33) + np.float32([[1000], [-1000]]), 1e-5, 5e-3),
        ("a spread close to eps", floats(rng, 3, 257) / 30, 1e-3, 2e-4),
        ("a long, rising row", floats(rng, 1, 9216) + np.arange(9216, dtype="f") / 999, 1e-5, 2e-4),
    ):
        weight, bias = floats(rng, 2, x.shape[1])
        norm = TorchReference("layer_norm", reference, tolerance)
        yield norm.case(about, x=x, weight=weight, bias=bias, eps=eps)
