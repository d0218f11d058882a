import numpy as np

from course_kit.exercises.cases import Case, Launch, Output


def cases(rng):
    for blocks, steps in ((1, 1), (1, 2), (3, 0), (3, 5), (2, 33), (1, 259), (40, 7)):
        limit = 2**31 if steps > 5 else 1000
        x = rng.integers(-limit, limit, (blocks, 256), dtype=np.int32)
        rotated = Output(np.roll(x, -steps, axis=1).ravel(), start=x.ravel())
        yield Case(
            f"n={x.size}, steps={steps}", Launch("rotate", blocks, 256, x=rotated, steps=steps)
        )
