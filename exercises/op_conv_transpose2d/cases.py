import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def reference(x, w, stride, padding):
    return F.conv_transpose2d(x, w, stride=stride, padding=padding)


def cases(rng):
    conv = TorchReference("conv_transpose2d", reference, tolerance=1e-4)
    yield conv.case(x=floats(rng, 2, 2, 2, 3), w=floats(rng, 2, 3, 2, 2), stride=1, padding=0)
    x, w = floats(rng, 1, 2, 7, 8), floats(rng, 2, 1, 3, 2)
    yield conv.case(x=x, w=w, stride=2, padding=1, budget=Budget(atomics=0))
    yield conv.case(x=floats(rng, 1, 1, 4, 3), w=floats(rng, 1, 1, 4, 5), stride=3, padding=2)
    yield conv.case(x=floats(rng, 1, 1, 1, 1), w=floats(rng, 1, 1, 1, 1), stride=1, padding=0)
    x, w = floats(rng, 2, 3, 4, 5), floats(rng, 3, 2, 1, 2)
    yield conv.case("a stride and padding beyond the filter", x=x, w=w, stride=3, padding=2)
