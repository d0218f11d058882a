from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for width, height in (
        (1, 1),
        (5, 3),
        (16, 16),
        (40, 7),
        (7, 40),
        (1025, 2),
        (1, 1025),
        (301, 203),
    ):
        image = floats(rng, height, width)
        flipped = Output(image[:, ::-1].copy(), rtol=0, atol=0)
        call = Call("flip_image", image=image, flipped=flipped, width=width, height=height)
        yield Case(f"{width} wide, {height} high", call)
