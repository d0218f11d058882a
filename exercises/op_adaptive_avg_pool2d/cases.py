import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    pool = TorchReference("adaptive_avg_pool2d", lambda x, *size: F.adaptive_avg_pool2d(x, size))
    yield pool.case(x=floats(rng, 1, 1, 2, 3), out_h=3, out_w=4)
    yield pool.case(x=floats(rng, 2, 2, 5, 7), out_h=3, out_w=2)
    yield pool.case(x=floats(rng, 1, 1, 35, 129), out_h=1, out_w=1)
    yield pool.case(x=floats(rng, 1, 1, 1, 1), out_h=1, out_w=1)
    yield pool.case(x=floats(rng, 1, 2, 2, 1100), out_h=1, out_w=1)
