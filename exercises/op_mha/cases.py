import numpy as np
import torch
import torch.nn.functional as F

from course_kit.exercises.cases import floats
from course_kit.exercises.inputs import make_scores_extreme
from course_kit.exercises.reference import TorchReference


def reference(q, k, v, lengths, heads):
    split = (each.unflatten(2, (heads, -1)).transpose(1, 2) for each in (q, k, v))
    counts = torch.arange(q.shape[1]) < lengths[:, None, None, None]
    return F.scaled_dot_product_attention(*split, attn_mask=counts).transpose(1, 2).flatten(2)


def cases(rng):
    mha = TorchReference("mha", reference, tolerance=1e-4)
    for lengths, tokens, heads, dim in ([1], 1, 1, 1), ([3], 3, 3, 5), ([1, 33, 32], 37, 2, 40):
        q, k, v = floats(rng, 3, len(lengths), tokens, heads * dim)
        if tokens > 3:
            make_scores_extreme(q[1], k[1, : lengths[1]])
            k[1, lengths[1] :, 1] = -24  # Keys that do not count would score highest.
        yield mha.case(q=q, k=k, v=v, lengths=np.int32(lengths), heads=heads)
