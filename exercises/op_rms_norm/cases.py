import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    norm = TorchReference(
        "rms_norm", lambda x, weight, eps: F.rms_norm(x, x.shape[1:], weight, eps)
    )
    yield norm.case(
        "values close to eps", x=floats(rng, 2, 3) / 30, weight=floats(rng, 3), eps=1e-3
    )
    yield norm.case(x=floats(rng, 2, 1), weight=floats(rng, 1), eps=0.25)
    x = np.float16(rng.uniform(-1, 1, (4, 257)) * [[65_000], [500], [0.003], [0]])
    weight = floats(rng, 257, dtype=np.float16)
    weight[[0, -1]] = 1000, -1000  # In float16, neither `x` nor its scale has room for these.
    yield norm.case("large and small float16 values", x=x, weight=weight, eps=1e-5)
    x = floats(rng, 1, 9216) + np.linspace(0, 3, 9216, dtype=np.float32)
    yield norm.case(x=x, weight=floats(rng, 9216), eps=1e-5, budget=Budget(bytes_read=3 * x.nbytes))
