import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    for cores, n, budget in (
        (1, 1, None),
        (48, 2120, None),
        (5, 20_481, None),
        (1, 32_768, Budget(requests=100, ticks=1200)),
        (1, 36_939, None),
    ):
        x = floats(rng, n)
        y = floats(rng, n)
        y += np.copysign(np.float32(0.5), y)
        scale = np.float32(10.0 ** rng.integers(-20, 20, n))
        x, y = x * scale, y * scale
        launch = Launch("divide", cores, x=x, y=y, z=Output(x / y), n=n)
        yield Case(f"cores={cores} n={n}", launch, budget=budget)
