import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, floats
from course_kit.exercises.inputs import huge_rows


def cases(rng):
    matrices = {
        "one element": floats(rng, 1, 1),
        "values near ±1e38": huge_rows(261),
        "two whole tiles": floats(rng, 2, 512),
        "three tiles and a bit": floats(rng, 4, 800),
        "rising to 900": np.linspace(-900, 900, 3000, dtype=np.float32)[None, :],
        "falling from 900": np.linspace(900, -900, 3000, dtype=np.float32)[None, :],
        "all near -500": floats(rng, 3, 2049) - 500,
    }
    for name, x in matrices.items():
        out = Output(np.logaddexp.reduce(x.astype(np.float64), axis=1).astype(np.float32))
        launch = Launch("log_sum_exp", len(x), x=x, out=out, cols=x.shape[1], TILE=256)
        yield Case(name, launch, budget=Budget(bytes_read=x.nbytes))
