from course_kit.exercises.cases import Case, Launch, Output, floats


def cases(rng):
    for cores, count in ((1, 8), (3, 40), (5, 72), (48, 256), (2, 4088), (8, 4096)):
        x, y = floats(rng, 2, cores * count)
        launch = Launch("multiply", cores, x=x, y=y, z=Output(x * y), count=count)
        yield Case(f"cores={cores} count={count}", launch)
