import numpy as np
import torch

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.reference import TorchReference


def reference(starts, columns, values, b):
    rows = torch.repeat_interleave(torch.diff(starts).long())
    dense = b.new_zeros(len(starts) - 1, len(b))
    dense[rows, columns.long()] = values
    return dense @ b


def cases(rng):
    product = TorchReference("sparse_matmul", reference, tolerance=1e-4)
    for lengths, k, n in (
        ([0, 0], 2, 3),
        ([1], 1, 1),
        ([1, 2], 3, 2),
        ([3, 0, 37, 1, 5, 0], 41, 131),
        ([0, 133], 140, 3),
    ):
        starts = np.cumsum([0, *lengths], dtype=np.int32)
        columns = np.int32(np.concatenate([np.sort(rng.permutation(k)[:size]) for size in lengths]))
        budget = Budget(bytes_read=4 * (len(columns) + len(starts)) * (n + 8))
        values, b = floats(rng, len(columns)), floats(rng, k, n)
        yield product.case(starts=starts, columns=columns, values=values, b=b, budget=budget)
