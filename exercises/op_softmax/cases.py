import numpy as np
import torch

from course_kit.exercises.cases import Budget, Call, Case, Output, floats
from course_kit.exercises.inputs import huge_rows, with_peaks


def case(name, x, budget=None):
    expected = torch.softmax(torch.from_numpy(x).double(), dim=1).float().numpy()
    # Relative, because the shares of a long row are tiny. A large score has fewer decimals.
    result = Output(expected, rtol=2e-5 + 2e-7 * min(float(abs(x).max()), 1000), atol=1e-9)
    return Case(name, Call("softmax", x=x, returns=result), budget=budget)


def cases(rng):
    yield case("x (2, 1)", floats(rng, 2, 1))
    yield case("values near ±1,000", floats(rng, 2, 7) + np.float32([[1000], [-1000]]))
    yield case("one value far above the rest", with_peaks(floats(rng, 2, 1025)))
    x = 3 * floats(rng, 1, 9216) + np.linspace(0, 9, 9216, dtype=np.float32)
    yield case("a long, rising row", x, Budget(bytes_read=2 * x.nbytes))
    yield case("values near ±1e38", huge_rows(261))
