import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def reference(x, size, stride, padding, count_include_pad):
    return F.avg_pool2d(x, size, stride, padding, count_include_pad=count_include_pad)


def cases(rng):
    pool = TorchReference("avg_pool2d", reference)
    yield pool.case(x=floats(rng, 2, 2, 5, 7), size=2, stride=1, padding=1, count_include_pad=True)
    yield pool.case(
        x=floats(rng, 1, 2, 21, 27), size=3, stride=2, padding=1, count_include_pad=False
    )
    yield pool.case(x=floats(rng, 1, 1, 9, 6), size=4, stride=3, padding=2, count_include_pad=False)
    yield pool.case(x=floats(rng, 1, 1, 1, 1), size=1, stride=1, padding=0, count_include_pad=False)
    yield pool.case(
        x=floats(rng, 1, 1, 7, 20), size=9, stride=10, padding=2, count_include_pad=True
    )
