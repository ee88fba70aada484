import multiprocessing
import os
import signal

import pytest

from slangpy.cli.workers import WorkerError, ordered_map


def square_and_process(number):
    return number * number, os.getpid()


def die_at_three(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


@pytest.mark.parametrize("count", [2, 5, 1000])
def test_workers_keep_the_order(count):
    squares, processes = zip(*ordered_map(square_and_process, range(count), 2), strict=True)
    assert list(squares) == [number * number for number in range(count)]
    assert len(set(processes) - {os.getpid()}) == 2


def test_one_job_starts_no_worker():
    assert list(ordered_map(square_and_process, [2, 3], 1)) == [(4, os.getpid()), (9, os.getpid())]
    assert list(ordered_map(square_and_process, [], 4)) == []


def test_a_dead_worker_is_reported_with_its_item():
    with pytest.raises(WorkerError, match="killed by signal 9 while working on 3"):
        list(ordered_map(die_at_three, range(10), 2))
    assert not multiprocessing.active_children()


def test_an_exception_in_a_worker_is_reported():
    with pytest.raises(WorkerError, match="ValueError"):
        list(ordered_map(int, ["1", "x"], 2))


def test_closing_early_ends_the_workers():
    outcomes = ordered_map(square_and_process, range(1000), 2)
    next(outcomes)
    outcomes.close()
    assert not multiprocessing.active_children()
