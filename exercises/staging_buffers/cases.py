from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for n in (1, 512, 513, 769, 1500):
        x = floats(rng, n)
        yield Case(f"n={n}", Call("upload", x=x, arrived=Output(x, rtol=0, atol=0)))
