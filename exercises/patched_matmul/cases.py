import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats


def cases(rng):
    budget = Budget(bytes_read=8192, shared_requests=1100)
    for m, n, depth, limits in (
        (32, 32, 32, {"budget": budget, "chip": "sm_90"}),
        (96, 32, 64, {}),
        (32, 64, 96, {}),
    ):
        a, b = floats(rng, m, depth), floats(rng, depth, n)
        c = Output((a.astype(float) @ b).astype(np.float32), atol=1e-5 * (abs(a) @ abs(b)))
        launch = Launch("matmul", (n // 32, m // 32), (16, 16), a=a, b=b, c=c, n=n, depth=depth)
        yield Case(f"m={m}, n={n}, depth={depth}", launch, **limits)
