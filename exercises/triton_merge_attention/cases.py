import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats
from course_kit.exercises.inputs import BEYOND_EXP, HUGE


def cases(rng):
    for parts, shift in ((1, 0), (4, 0), (5, -300), (13, 300), (16, 0), (19, -HUGE)):
        width, block = (32, 16) if parts <= 16 else (8, 64)
        scores = 3 * floats(rng, parts, 20) + shift
        if parts == 16:
            scores[[7, 14]] += BEYOND_EXP
        values = floats(rng, parts, 20, width)
        tops = scores.max(axis=1)
        powers = np.exp(scores - tops[:, None])
        mixes = np.einsum("pk,pkd->pd", powers, values)
        weights = np.exp(scores - scores.max())
        out = Output(np.einsum("pk,pkd->d", weights / weights.sum(), values), atol=1e-4)
        launch = Launch(
            "merge",
            1,
            tops=tops,
            totals=powers.sum(axis=1),
            mixes=mixes,
            out=out,
            parts=parts,
            D=width,
            BLOCK=block,
        )
        yield Case(f"parts={parts}, scores near {shift:g}", launch)
