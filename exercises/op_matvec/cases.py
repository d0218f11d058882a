import torch

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    matvec = TorchReference("matvec", torch.mv, tolerance=1e-4)
    for rows, cols in (1, 1), (130, 3), (19, 257), (2, 5120):
        yield matvec.case(a=floats(rng, rows, cols), x=floats(rng, cols) / 4)
