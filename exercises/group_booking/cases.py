from functools import partial

import numpy as np

from course_kit.exercises.cases import Budget, Case, Launch, Output, ceil_div


def one_ticket_each(wants, tickets):
    if (tickets[wants == 0] != -1).any():
        return "A thread that wants no ticket did not get -1."
    given = np.sort(tickets[wants != 0])
    if (given != np.arange(given.size)).any():
        return f"The tickets are not the numbers 0 to {given.size - 1}, once each."
    return None


def cases(rng):
    for n in (1, 33, 256, 257, 700, 5003):
        wants = rng.choice(np.int32([0, 0, 0, 1, 1, 2, -1, 65_536]), n)
        wants[256:512] = 0  # A block with no buyer,
        wants[512:768] = 1  # and one with nobody else.
        wants[-1] = 1
        if n == 33:
            wants[:] = 0  # Nothing is sold at all.
        blocks = ceil_div(n, 256)
        tickets = Output(np.zeros(n, np.int32), judge=partial(one_ticket_each, wants))
        sold = Output(np.int32([np.count_nonzero(wants)]), start=0)
        launch = Launch("sell_tickets", blocks, 256, wants=wants, tickets=tickets, sold=sold, n=n)
        yield Case(f"n={n}", launch, budget=Budget(atomics=blocks))
