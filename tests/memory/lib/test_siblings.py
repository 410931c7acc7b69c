import multiprocessing
import signal

from memory.lib.siblings import Slots, share_array
from tests.support.server import wait_until


def is_free(slots, key):
    with slots.try_to_hold(key) as is_held:
        return is_held


def test_a_limit_holds_across_processes_and_one_that_dies_gives_its_slot_back():
    slots, has_one = Slots("test", 2), share_array(1, bool)

    def hold_for_ever():
        with slots.try_to_hold("a") as has_one[0]:
            signal.pause()

    sibling = multiprocessing.get_context("fork").Process(target=hold_for_ever, daemon=True)
    sibling.start()
    wait_until(has_one.all, "the other process to take a slot")
    with slots.try_to_hold("a") as has_the_other:
        assert has_the_other
        assert not is_free(slots, "a")
        assert is_free(slots, "b")
        sibling.kill()
        sibling.join()
        assert is_free(slots, "a")
        assert is_free(slots, "a")
