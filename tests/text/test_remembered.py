from shelftalk.text.remembered import MOST_ANSWERS, lazy, remembered


def test_an_answer_is_worked_out_once_until_too_many_are_kept():
    asked = []

    @remembered
    def double(number):
        asked.append(number)
        return 2 * number

    assert [double(0), double(1), double(0)] == [0, 2, 0]
    assert asked == [0, 1]
    assert all(double(number) == 2 * number for number in range(MOST_ANSWERS + 1))
    assert double(0) == 0
    assert asked.count(0) == 2


def test_a_lazy_property_is_worked_out_once_for_each_object():
    class Basket:
        @lazy
        def items(self):
            return []

    first = Basket()
    first.items.append("tea")
    assert (first.items, Basket().items) == (["tea"], [])
