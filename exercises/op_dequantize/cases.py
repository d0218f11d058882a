import numpy as np

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def reference(q, scales, zero_points, group):
    scale, zero = (each.repeat_interleave(group)[: len(q)] for each in (scales, zero_points))
    return (q.float() - zero) * scale


def cases(rng):
    dequantize = TorchReference("dequantize", reference)
    for n, groups, group in (1, 1, 1), (5, 2, 3), (2103, 44, 48), (2600, 2, 1300):
        q, zeros = (rng.integers(-128, 128, size, dtype=np.int8) for size in (n, groups))
        yield dequantize.case(q=q, scales=abs(floats(rng, groups)), zero_points=zeros, group=group)
