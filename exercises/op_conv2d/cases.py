import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    conv = TorchReference(
        "conv2d", lambda x, w, *steps: F.conv2d(x, w, None, *steps), tolerance=1e-4
    )
    yield conv.case(x=floats(rng, 1, 1, 3, 4), w=floats(rng, 1, 1, 3, 3), stride=1, padding=0)
    yield conv.case(x=floats(rng, 2, 3, 7, 9), w=floats(rng, 17, 3, 3, 2), stride=2, padding=1)
    yield conv.case(x=floats(rng, 1, 11, 9, 5), w=floats(rng, 2, 11, 1, 3), stride=3, padding=2)
    yield conv.case(x=floats(rng, 1, 1, 1, 1), w=floats(rng, 1, 1, 1, 1), stride=1, padding=1)
    yield conv.case(x=floats(rng, 1, 2, 3, 6), w=floats(rng, 2, 2, 5, 7), stride=2, padding=5)
