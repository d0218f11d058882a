import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats
from course_kit.exercises.inputs import BEYOND_EXP, with_peaks


def cases(rng):
    for name, x in (
        ("one score", floats(rng, 1, 1)),
        ("small scores", floats(rng, 3, 300)),
        ("near 990 and near -990", floats(rng, 2, 77) + np.float32([[990], [-990]])),
        ("all equal, at the limits", np.float32([[1000], [-1000], [0]]).repeat(129, axis=1)),
        ("two scores", np.float32([[1000, -1000], [-1000, 1000], [-1000, -999]])),
        ("far apart", with_peaks(np.float32(rng.uniform(-1000, 800, (2, 4201))))),
        ("a high score in each place", floats(rng, 130, 130) + BEYOND_EXP * np.eye(130, dtype="f")),
    ):
        powers = np.exp(x.astype(float) - x.max(axis=1, keepdims=True))
        y = Output(np.float32(powers / powers.sum(axis=1, keepdims=True)), rtol=1e-4, atol=1e-9)
        yield Case(name, Launch("softmax", len(x), 128, x=x, y=y, columns=x.shape[1]))
