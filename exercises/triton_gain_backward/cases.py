from course_kit.exercises.cases import Call, Case, Output, floats


def cases(rng):
    for rows, cols in ((1, 8), (2, 1), (7, 256), (130, 37)):
        x, grad_y = floats(rng, 2, rows, cols)
        gain = floats(rng, cols)
        results = [Output(grad_y * gain), Output((grad_y * x).sum(axis=0), atol=1e-4)]
        call = Call("gain_backward", x=x, gain=gain, grad_y=grad_y, returns=results)
        yield Case(f"{rows} by {cols}", call)
