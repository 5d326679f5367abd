from ornimetrics.backoff import Backoff


def test_delays_double_up_to_the_maximum_however_long_it_fails():
    backoff = Backoff(1, 5)
    delays = [backoff.fail() for _ in range(2000)]
    assert (delays[:5], delays[-1], backoff.failures) == ([1, 2, 4, 5, 5], 5, 2000)


def test_a_try_that_lasted_starts_them_afresh():
    backoff = Backoff(1, 30, reset_after=60)
    assert [backoff.fail(ran_for) for ran_for in (0, 0, 60, 61)] == [1, 2, 4, 1]
    assert backoff.failures == 1
    backoff.reset()
    assert (backoff.failures, backoff.fail()) == (0, 1)
