import torch.nn.functional as F

from course_kit.exercises.cases import Budget, floats
from course_kit.exercises.inputs import make_scores_extreme
from course_kit.exercises.reference import TorchReference


def cases(rng):
    attention = TorchReference("flash_attention", F.scaled_dot_product_attention, tolerance=2e-4)
    k, v = floats(rng, 2, 5, 3)
    yield attention.case("large scores", q=200 * floats(rng, 2, 3), k=k, v=v)
    q, (k, v) = floats(rng, 37, 40), floats(rng, 2, 129, 40)
    make_scores_extreme(q, k)
    yield attention.case(q=q, k=k, v=v, budget=Budget(bytes_written=q.nbytes))
    for queries, keys, dim in (1, 1, 1), (3, 128, 16):
        k, v = floats(rng, 2, keys, dim)
        yield attention.case(q=floats(rng, queries, dim), k=k, v=v)
