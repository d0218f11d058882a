import numpy as np

from course_kit.exercises.cases import Call, Case, Output, Scratch, floats


def cases(rng):
    for rows, classes, planted, place in (
        (1, 3, None, None),
        (64, 100, None, None),
        (70, 3, None, None),
        (129, 1, None, None),
        (64, 3, 3, 37),
        (70, 3, -1, 69),
        (1, 3, 7, 0),
        (129, 4, -(2**31), 64),
    ):
        scores = floats(rng, rows, classes)
        labels = rng.integers(0, classes, rows, dtype=np.int32)
        labels[:2] = [0, classes - 1][:rows]
        picked = Output(scores[np.arange(rows), labels])
        is_bad = planted is not None
        if is_bad:
            labels[place] = planted
            picked = Scratch(rows, np.float32)
        stopped = Output(np.int32([is_bad]))
        call = Call(
            "label_scores",
            scores=scores,
            labels=labels,
            picked=picked,
            rows=rows,
            classes=classes,
            stopped=stopped,
        )
        yield Case(
            f"rows={rows}, " + (f"one label is {planted}" if is_bad else "valid labels"),
            call,
            allow=["api-error"] if is_bad else [],
            hint="`stopped` is 1 if an assert failed, and 0 if none did.",
        )
