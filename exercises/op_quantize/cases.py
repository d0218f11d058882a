import numpy as np
import torch

from course_kit.exercises.reference import TorchReference


def reference(x, scale, zero_point):
    return torch.clamp(torch.round(x / scale) + zero_point, -128, 127).to(torch.int8)


def cases(rng):
    quantize = TorchReference("quantize", reference)
    yield quantize.case(x=np.float32([-2.75]), scale=1.0, zero_point=1)
    x = np.arange(-7, 8, dtype=np.float32) / 4
    yield quantize.case("ties", x=x, scale=0.5, zero_point=3)
    x = np.nextafter(x[2::2], np.float32([[-9], [9]]))
    yield quantize.case("a hair from ties", x=x, scale=0.5, zero_point=-120)
    # Away from ties, where the last bit of the division would decide the code.
    steps = rng.integers(-200, 200, (3, 701)) + rng.uniform(-0.45, 0.45, (3, 701))
    steps[0, :2] = -1e30, 1e30
    yield quantize.case(x=np.float32(steps * 0.03), scale=0.03, zero_point=-11)
