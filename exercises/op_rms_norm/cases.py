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
    x, weight = 300 * floats(rng, 3, 257, dtype=np.float16), floats(rng, 257, dtype=np.float16)
    yield norm.case("large float16 values", x=x, weight=weight, eps=1e-5)
    x = floats(rng, 1, 4100) + np.linspace(0, 3, 4100, dtype=np.float32)
    yield norm.case(x=x, weight=floats(rng, 4100), eps=1e-5, budget=Budget(bytes_read=3 * x.nbytes))
