import numpy as np

from course_kit.exercises.cases import floats
from course_kit.exercises.reference import TorchReference


def reference(x, chosen, weights, w, first):
    shares = ((weights * (chosen == first + held)).sum(1, keepdim=True) for held in range(len(w)))
    return sum(share * (x @ matrix) for share, matrix in zip(shares, w, strict=True))


def cases(rng):
    experts = TorchReference("moe_expert_parallel", reference, tolerance=1e-4)
    # Expert 2 is elsewhere, 5 is popular, and 4 is idle.
    for tokens, k, width, n in (3, 3, 5, 2), (17, 2, 17, 23), (1, 1, 3, 129):
        choices = [[5, (2, 3, 6)[token % 3], 0][:k] for token in range(tokens)]
        chosen = rng.permuted(np.int32(choices), axis=1)
        x, weights, w = (
            floats(rng, tokens, width),
            abs(floats(rng, tokens, k)),
            floats(rng, 3, width, n),
        )
        yield experts.case(x=x, chosen=chosen, weights=weights, w=w, first=3)
    x, weights = abs(floats(rng, 2, 1, 1))
    yield experts.case(
        x=x, chosen=np.int32([[1]]), weights=weights, w=floats(rng, 1, 1, 1), first=1
    )
