import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.inputs import make_scores_extreme
from course_kit.exercises.reference import TorchReference


def reference(q, k, v):
    return F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)


def cases(rng):
    gqa = TorchReference("gqa", reference, tolerance=1e-4)
    k, v = floats(rng, 2, 2, 2, 3, 5)
    yield gqa.case(q=floats(rng, 2, 6, 3, 5), k=k, v=v)
    q, (k, v) = floats(rng, 1, 2, 77, 40), floats(rng, 2, 1, 1, 77, 40)
    make_scores_extreme(q[0, 1], k[0, 0])
    every_tile = q.nbytes + 2 * 5 * (k.nbytes + v.nbytes)  # two heads, five tiles of queries
    yield gqa.case(q=q, k=k, v=v, budget=Budget(bytes_read=0.7 * every_tile))
    q, k, v = floats(rng, 3, 1, 2, 1, 1)
    yield gqa.case(q=q, k=k, v=v)
