import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output


def cases(rng):
    for n, blocks, threads in ((1, 1, 256), (1000, 2, 64), (3001, 2, 512), (10_000, 3, 96)):
        pixels = rng.integers(0, 256, n, dtype=np.uint8)
        pixels[rng.random(n) < 0.5] = 255  # Half of the picture is sky.
        pixels[-1] = 0
        counts = Output(np.bincount(pixels, minlength=256).astype(np.int32), start=0)
        launch = Launch("histogram", blocks, threads, pixels=pixels, counts=counts, n=n)
        yield Case(
            f"n={n}, {blocks} x {threads} threads", launch, budget=Budget(atomics=256 * blocks)
        )
