import numpy as np
import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    log = TorchReference("log", torch.log)
    yield log.case("the edges", x=np.float32([0, 2e-38, 1e-30, 1, 1e30, 3e38, np.inf]))
    yield log.case(x=np.exp(floats(rng, 3, 37, 45)))
    yield log.case(x=np.exp(floats(rng, 1)))
