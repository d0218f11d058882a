import numpy as np

from course_kit.exercises.cases import Call, Case, Output, Scratch, floats

CLASSES = 3


def cases(rng):
    for rows, planted in (
        (1, None),
        (64, None),
        (70, None),
        (64, CLASSES),
        (70, -1),
        (1, CLASSES + 4),
    ):
        scores = floats(rng, rows, CLASSES)
        labels = rng.integers(0, CLASSES, rows, dtype=np.int32)
        labels[:2] = [0, CLASSES - 1][:rows]
        picked = Output(scores[np.arange(rows), labels])
        is_bad = planted is not None
        if is_bad:
            labels[-1] = planted
            picked = Scratch(rows, np.float32)
        stopped = Output(np.int32([is_bad]))
        call = Call(
            "label_scores",
            scores=scores,
            labels=labels,
            picked=picked,
            rows=rows,
            classes=CLASSES,
            stopped=stopped,
        )
        yield Case(
            f"rows={rows}, " + (f"one label is {planted}" if is_bad else "valid labels"),
            call,
            allow=["api-error"] if is_bad else [],
            hint="`stopped` is 1 if an assert failed, and 0 if none did.",
        )
