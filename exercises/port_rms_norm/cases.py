import numpy as np

from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for chip, lanes in (("sm_90", 32), ("mp_22", 128)):
        for rows, columns in ((1, 5), (4, 257), (3, 2077)):
            x, weight = floats(rng, rows, columns), floats(rng, columns)
            x[1:2] /= 1000  # Here the 1e-6 matters.
            x[2:3] *= -1e6
            x[3:] = 0
            root = np.sqrt(np.mean(x.astype(float) ** 2, axis=1, keepdims=True) + 1e-6)
            y = Output(np.float32(x / root * weight))
            launch = Launch("rms_norm", rows, 256, x=x, weight=weight, y=y, columns=columns)
            yield Case(f"{rows} x {columns}, {lanes} lanes", launch, chip=chip)
