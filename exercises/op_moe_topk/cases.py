import numpy as np
import torch

from course_kit.exercises.cases import Budget
from course_kit.exercises.reference import TorchReference


def reference(shares, k):
    top = torch.topk(shares, k).values
    return top / top.sum(1, keepdim=True), torch.argsort(shares, descending=True, stable=True)[
        :, :k
    ]


def cases(rng):
    route = TorchReference("moe_topk", reference)
    yield route.case("ties", shares=np.float32([[0.2, 0.4, 0.4], [0.25, 0.5, 0.25]]), k=2)
    shares = np.float32(rng.dirichlet(np.ones(37), 19))
    yield route.case(shares=shares, k=3, budget=Budget(bytes_read=shares.nbytes))
    yield route.case("tiny shares, k = experts", shares=1e-12 * shares[:2, :9].copy(), k=9)
    yield route.case(shares=np.float32([[0.3]]), k=1)
    steps = np.stack([np.zeros(64), np.arange(64), rng.permutation(64) // 2])
    yield route.case("equal, or one bit apart", shares=np.float32(2 + steps * 2**-22), k=17)
