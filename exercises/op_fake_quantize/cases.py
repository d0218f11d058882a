import numpy as np
import torch

from course_kit.exercises.cases import Budget
from course_kit.exercises.reference import TorchReference


def reference(x, *settings):
    x = x.float().requires_grad_()
    y = torch.fake_quantize_per_tensor_affine(x, *settings)
    return y, *torch.autograd.grad(y.sum(), x)


def cases(rng):
    fake = TorchReference("fake_quantize", reference)
    x = np.arange(-23, 24, dtype=np.float32) / 4
    yield fake.case("four bits, with ties", x=x, scale=0.5, zero_point=3, lowest=-8, highest=7)
    # Away from ties, where the last bit of the division would decide the code.
    x = np.float32(0.03 * (rng.integers(-200, 200, (3, 701)) + rng.uniform(-0.45, 0.45, (3, 701))))
    x[0, :2] = -1e5, 1e5
    yield fake.case(
        x=x, scale=0.03, zero_point=100, lowest=0, highest=255, budget=Budget(bytes_read=x.nbytes)
    )
