import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def reference(x, w1, b1, w2, b2):
    return F.linear(F.relu(F.linear(x, w1, b1)), w2, b2)


def cases(rng):
    block = TorchReference("feed_forward", reference, tolerance=1e-4)
    for tokens, width, hidden, outputs in (1, 1, 1, 1), (2, 3, 5, 70), (35, 37, 65, 33):
        first = {"w1": floats(rng, hidden, width) / 4, "b1": floats(rng, hidden)}
        second = {"w2": floats(rng, outputs, hidden) / 4, "b2": floats(rng, outputs)}
        yield block.case(x=floats(rng, tokens, width), **first, **second, budget=Budget(launches=2))
