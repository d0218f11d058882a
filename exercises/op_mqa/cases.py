import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.inputs import make_scores_extreme
from course_kit.exercises.reference import TorchReference


def cases(rng):
    mqa = TorchReference("mqa", F.scaled_dot_product_attention, tolerance=1e-4)
    for batch, heads, keys, dim in (1, 1, 1, 1), (1, 35, 64, 5), (2, 7, 129, 40):
        q, (k, v) = floats(rng, batch, heads, dim), floats(rng, 2, batch, keys, dim)
        if batch > 1:
            make_scores_extreme(q[1], k[1])
        yield mqa.case(q=q, k=k, v=v, budget=Budget(bytes_read=q.nbytes + k.nbytes + v.nbytes))
