import numpy as np
import torch

from course_kit.exercises.cases import Call, Case, Launch, Output, floats
from course_kit.exercises.reference import TorchReference


def cases(rng):
    exp = TorchReference("exp", torch.exp)
    x = np.float32([-np.inf, -3e38, -200, -80, 0, 1, 20, 88.5, np.inf])
    exact = Output(np.float32(np.exp(x.astype(float))), rtol=2e-5, atol=1e-37)
    yield Case("extremes", Call("exp", x=x, returns=exact))
    yield exp.case(x=floats(rng, 3, 701))
    x = floats(rng, 961)
    out = Output(torch.exp(torch.from_numpy(x)).numpy())
    launch = Launch("exp_kernel", 3, x=x, out=out, n=961, BLOCK=64)
    yield Case("3 programs for 16 blocks", launch)
    yield exp.case(x=floats(rng, 1))
