import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output


def cases(rng):
    for n, blocks, threads in (
        (1, 1, 256),
        (700, 3, 511),
        (1000, 2, 64),
        (3001, 2, 512),
        (10_000, 3, 96),
        (70_001, 1, 65),
    ):
        pixels = rng.integers(0, 256, n, dtype=np.uint8)
        sky = 0.98 if n > 2**16 else 0.5  # The largest has more than 16 bits can count.
        pixels[rng.random(n) < sky] = 255
        pixels[-1] = 0
        counts = Output(np.bincount(pixels, minlength=256).astype(np.int32), start=0)
        launch = Launch("histogram", blocks, threads, pixels=pixels, counts=counts, n=n)
        yield Case(
            f"n={n}, {blocks} x {threads} threads", launch, budget=Budget(atomics=256 * blocks)
        )
