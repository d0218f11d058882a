import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    gelu = TorchReference("gelu", lambda x, form: F.gelu(x, approximate=form))
    yield gelu.case(x=floats(rng, 1), approximate="none")
    extremes = np.float32([-1e20, -100, -10, 0, 10, 100, 1e20])
    for form in "none", "tanh":
        yield gelu.case(f"extremes, {form}", x=extremes, approximate=form)
        yield gelu.case(x=2 * floats(rng, 3, 701), approximate=form)
