import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for n, low, high in (
        (1, -9.0, 9.0),
        (256, -1.0, 1.0),
        (512, 5.0, 5.0),
        (1000, 0.5, 2.0),
        (10_007, -2.0, -0.25),
    ):
        x = floats(rng, n)
        if n > 1:  # The bounds themselves are inside, and the next floats are not.
            bounds = np.float32([low, high])
            x[:3], x[-2:] = [low, high, high], np.nextafter(bounds, np.float32([-9, 9]))
        before = 100 * (n > 1000)
        outliers = np.array([((x < low) | (x > high)).sum()], np.int32)
        programs = ceil_div(n, 256)
        launch = Launch(
            "count_outliers",
            programs,
            x=x,
            count=Output(before + outliers, start=before),
            low=low,
            high=high,
            n=n,
            BLOCK=256,
        )
        yield Case(f"n={n}, from {low} to {high}", launch, budget=Budget(atomics=programs))
