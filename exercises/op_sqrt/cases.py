import numpy as np
import torch

from course_kit.exercises.cases import Call, Case, Output, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    sqrt = TorchReference("sqrt", torch.sqrt)
    x = np.float32([0, 2e-38, 1e-20, 1, 2, 1e30, 3e38, np.inf])
    yield Case("zero and extremes", Call("sqrt", x=x, returns=Output(np.sqrt(x), atol=0)))
    x = abs(floats(rng, 1025, dtype=np.float16))
    x[:4] = 0, 6e-8, 65_504, np.inf
    yield Case("float16", Call("sqrt", x=x, returns=Output(np.sqrt(x), atol=0)))
    yield sqrt.case(x=abs(floats(rng, 1)))
    yield sqrt.case(x=abs(floats(rng, 3, 701)))
