import numpy as np

from course_kit.exercises.cases import Call, Case, Output


def cases(rng):
    for name, refused, faulty, old_error, culprit in (
        ("all is well", -1, 5, 0, -1),  # There is no stage 5, so it must not be run.
        ("the launch of stage 1 is refused", 1, -1, 0, 1),
        ("the kernel of stage 2 faults", -1, 2, 0, 2),
        ("stage 0 faults, and stage 3 is refused", 3, 0, 0, 0),
        ("the last stage faults", -1, 4, 0, 4),
        ("an old error, and no new one", -1, -1, 1, -1),
        ("an old error, and stages 0 and 2 fail too", 0, 2, 1, 0),
    ):
        answer = Output(np.int32([culprit]))
        call = Call(
            "find_the_culprit", refused=refused, faulty=faulty, old_error=old_error, culprit=answer
        )
        yield Case(name, call, allow=["api-error"])
