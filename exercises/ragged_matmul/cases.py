import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for m, n, depth in (
        (1, 1, 1),
        (16, 16, 5),
        (33, 1, 16),
        (1, 17, 49),
        (19, 7, 35),
        (32, 32, 32),
        (37, 50, 17),
    ):
        a, b = floats(rng, m, depth), floats(rng, depth, n)
        c = Output((a.astype(float) @ b).astype(np.float32), atol=1e-5 * (abs(a) @ abs(b)))
        grid = (ceil_div(n, 16), ceil_div(m, 16))
        launch = Launch("matmul", grid, (16, 16), a=a, b=b, c=c, m=m, n=n, depth=depth)
        budget = Budget(bytes_read=16_384) if m == 32 else None
        yield Case(f"m={m}, n={n}, depth={depth}", launch, budget=budget)
