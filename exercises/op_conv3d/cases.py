import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    conv = TorchReference(
        "conv3d", lambda x, w, padding: F.conv3d(x, w, padding=padding), tolerance=1e-4
    )
    yield conv.case(x=floats(rng, 2, 2, 3, 4, 5), w=floats(rng, 3, 2, 2, 1, 3), padding=0)
    yield conv.case(x=floats(rng, 1, 2, 3, 5, 7), w=floats(rng, 1, 2, 2, 3, 2), padding=1)
    yield conv.case(x=floats(rng, 1, 1, 4, 3, 2), w=floats(rng, 1, 1, 3, 2, 1), padding=2)
    x, w = floats(rng, 2, 1, 1, 1, 1, 1)
    yield conv.case(x=x, w=w, padding=0)
