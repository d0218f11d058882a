import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div, floats


def cases(rng):
    for height, width in ((1, 1), (19, 5), (32, 16), (17, 33), (37, 50)):
        image = floats(rng, height, width)
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 2), (5, 5))
        out = Output(windows.mean(axis=(2, 3)))
        grid = (ceil_div(width, 16), ceil_div(height, 16))
        launch = Launch("blur", grid, (16, 16), image=image, out=out, width=width, height=height)
        yield Case(f"{height} x {width}", launch, budget=Budget(bytes_read=2 * image.nbytes))
