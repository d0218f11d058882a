from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for n in (1, 257, 1000, 1024, 4097, 1_000_000):
        a, b = floats(rng, 2, n)
        yield Case(f"n={n}", Call("multiply_on_device", h_a=a, h_b=b, h_c=Output(a * b), n=n))
