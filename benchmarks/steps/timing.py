"""Timing a step inside this process."""

import gc
import time

MOST_REPEATS = 7
ENOUGH_SECONDS = 1


def timed(step, *arguments):
    """The step's value, and its best time in milliseconds."""
    times = []
    while len(times) < MOST_REPEATS and sum(times) < ENOUGH_SECONDS:
        value = None
        gc.collect()
        gc.freeze()  # so that the step does not pay for scanning what earlier ones left
        start = time.perf_counter()
        value = step(*arguments)
        times.append(time.perf_counter() - start)
        gc.unfreeze()
    return value, 1000 * min(times)


def milliseconds(step, *arguments):
    return shown(timed(step, *arguments)[1])


def shown(figure):
    return f"{figure:.1f}" if figure < 10 else f"{figure:,.0f}"


def side_by_side(corner, columns):
    """The header and rows of a table, from {column's name: {row's name: cell}}."""
    steps = next(iter(columns.values()))
    return [corner, *columns], [[step, *(column[step] for column in columns.values())] for step in steps]
