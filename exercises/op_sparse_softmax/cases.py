import numpy as np
import torch

from course_kit.exercises.cases import Call, Case, Output, floats
from course_kit.exercises.inputs import huge_rows, with_peaks


def reference(starts, values):
    rows = torch.repeat_interleave(starts.diff())
    places = torch.stack([rows, torch.arange(len(values)) - starts[rows]])
    matrix = torch.sparse_coo_tensor(places, values, check_invariants=True)
    return torch.sparse.softmax(matrix, dim=1).values()


def case(name, lengths, values):
    starts = np.cumsum([0, *lengths], dtype=np.int32)
    expected = reference(torch.from_numpy(starts), torch.from_numpy(values).double()).float()
    # Relative, because the shares of a long row are tiny. A large value has fewer decimals.
    result = Output(
        expected.numpy(), rtol=2e-5 + 2e-7 * min(float(abs(values).max()), 1000), atol=1e-9
    )
    return Case(name, Call("sparse_softmax", starts=starts, values=values, returns=result))


def cases(rng):
    yield case("values near ±1,000", [2, 3], np.float32([1000, 999, -1000, -1001, -1002]))
    yield case("one value far above the rest", [257, 257], with_peaks(floats(rng, 2, 257)).ravel())
    lengths = [0, 3, 0, 2100, 1, 64, 0]
    yield case("empty, short and long rows", lengths, 3 * floats(rng, sum(lengths)))
    yield case("values near ±1e38", [67] * 3, huge_rows(67).ravel())
    yield case("one entry", [1], floats(rng, 1))
