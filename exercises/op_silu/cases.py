import numpy as np
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    silu = TorchReference("silu", F.silu)
    yield silu.case("extremes", x=np.float32([-1000, -90, -12, 0, 12, 90, 1000]))
    yield silu.case(x=3 * floats(rng, 3, 701))
    yield silu.case(x=floats(rng, 1))
