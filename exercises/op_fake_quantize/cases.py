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
    x = np.concatenate([x, np.nextafter(x[x != 0], -9), np.nextafter(x[x != 0], 9)])
    yield fake.case("four bits, with ties", x=x, scale=0.5, zero_point=3, lowest=-8, highest=7)
    # Away from ties, where the last bit of the division would decide the code.
    x = np.float32(0.03 * (rng.integers(-200, 200, (3, 701)) + rng.uniform(-0.45, 0.45, (3, 701))))
    x[0, :2] = -1e12, 1e12
    yield fake.case(
        x=x, scale=0.03, zero_point=100, lowest=0, highest=255, budget=Budget(bytes_read=x.nbytes)
    )
    yield fake.case(x=np.float32([-0.75]), scale=1.0, zero_point=1, lowest=0, highest=1)
    x = np.float32([-9000, -8191.25, -700.3, 0, 700.3, 8192.5, 8192.75])
    yield fake.case("sixteen bits", x=x, scale=0.25, zero_point=-3, lowest=-32768, highest=32767)
