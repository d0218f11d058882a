import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    for name, count, refused, faulty, old_error, culprit in (
        ("all is well", 5, -1, 5, 0, -1),  # There is no stage 5, so it must not be run.
        ("the launch of stage 1 is refused", 5, 1, -1, 0, 1),
        ("the kernel of stage 2 faults", 5, -1, 2, 0, 2),
        ("stage 0 faults, and stage 3 is refused", 5, 3, 0, 0, 0),
        ("the last stage faults", 5, -1, 4, 0, 4),
        ("the last of 35 launches is refused", 35, 34, -1, 0, 34),
        ("the only stage faults", 1, -1, 0, 0, 0),
        ("an old error, and no new one", 2, 2, -1, 1, -1),
        ("an old error, and stages 0 and 2 fail too", 5, 0, 2, 1, 0),
        ("an old launch was refused, and so is stage 1", 3, 1, -1, 2, 1),
    ):
        call = Call(
            "find_the_culprit",
            count=count,
            refused=refused,
            faulty=faulty,
            old_error=old_error,
            culprit=Output(np.int32([culprit])),
        )
        yield Case(name, call, allow=["api-error"])
