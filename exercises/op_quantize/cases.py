import numpy as np
import torch

from course_kit.exercises.reference import TorchReference


def reference(x, scale, zero_point):
    return torch.clamp(torch.round(x / scale) + zero_point, -128, 127).to(torch.int8)


def cases(rng):
    quantize = TorchReference("quantize", reference)
    yield quantize.case("ties", x=np.arange(-7, 8, dtype=np.float32) / 4, scale=0.5, zero_point=3)
    # Away from ties, where the last bit of the division would decide the code.
    steps = rng.integers(-200, 200, (3, 701)) + rng.uniform(-0.45, 0.45, (3, 701))
    steps[0, :2] = -1e6, 1e6
    yield quantize.case(x=np.float32(steps * 0.03), scale=0.03, zero_point=-11)
