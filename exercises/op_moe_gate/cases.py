import torch
import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    gate = TorchReference(
        "moe_gate", lambda x, w: torch.softmax(F.linear(x, w), dim=1), tolerance=1e-4
    )
    x, w = floats(rng, 6, 3), floats(rng, 3, 3)
    w[:, 0], x[:2, 0] = 2, [-100, 100]  # All the scores of a token are near -200, or near 200.
    x[2:], w[1, 1] = [[0, 100, 0], [0, -100, 0], [0, 0, 0], [-(2.0**39), 0, 0]], 8
    yield gate.case("large scores", x=x, w=w)
    yield gate.case(
        x=floats(rng, 37, 65), w=floats(rng, 35, 65) / 8, budget=Budget(bytes_written=4 * 37 * 35)
    )
    yield gate.case(x=floats(rng, 1, 1), w=floats(rng, 1, 1))
