"""When a table's results are reused, computed and deferred."""

from gdviz.common.interrupt import checkpoint
from gdviz.live.table import Cache, Table, Task, at_once, at_rest, if_quick, in_stages


def endless(number):
    while number < 0:
        checkpoint()
    return number


class Sums(Table):
    def __init__(self, cache, number, cells=1):
        super().__init__(cache, cells)
        self.number = number
        self.fill()

    @at_once
    def listed(self):
        return Task(list, range(self.number))

    @if_quick
    def same(self):
        return Task(endless, self.number)

    @at_rest
    def total(self):
        return Task(sum, self.listed) if self.listed else None

    @in_stages
    def count(self):
        return Task(iter, self.listed)


def test_a_result_is_reused_until_its_inputs_change():
    cache = Cache()
    first = Sums(cache, 3)
    assert Sums(cache, 3).listed is first.listed
    assert Sums(cache, 2).listed == [0, 1]


def test_deferred_results_arrive_stage_by_stage_and_never_serve_other_inputs():
    cache = Cache()
    total, count = Sums(cache, 4).deferred
    assert (total.long, count.long) == (False, True)
    list(total.work())
    assert [Sums(cache, 4).count for _ in count.work()] == [0, 1, 2, 3, 3]
    done, edited = Sums(cache, 4), Sums(cache, 5)
    assert (done.total, done.deferred) == (6, [])
    assert (edited.total, edited.count) == (None, None)


def test_what_proved_slow_waits_until_it_has_proved_quick_again():
    cache = Cache()
    assert Sums(cache, 1).same == 1
    assert Sums(cache, -1).awaits("same")
    list(Sums(cache, 2).deferred[0].work())
    assert Sums(cache, 3).same == 3


def test_a_large_problem_is_not_taken_to_be_as_quick_as_a_small_one():
    cache = Cache()
    assert Sums(cache, 1).same == 1
    assert Sums(cache, 2, cells=10**7).awaits("same")
