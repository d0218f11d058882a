import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    relu = TorchReference("relu", F.relu, tolerance=0)
    yield relu.case(
        "infinities", x=np.float32([-np.inf, -3e38, -1, -1e-30, 0, 1e-30, 1, 3e38, np.inf])
    )
    yield relu.case(x=floats(rng, 3, 37, 45))
    yield relu.case(x=abs(floats(rng, 1)))
