"""How many hidden checks come, and what a verdict on that many is worth."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from annotation.protocols.checks import Kind, default_rate, next_screens
from annotation.protocols.protocol import presets
from metrics.agreement.checks import check_verdict, sign_test


@pytest.mark.parametrize(("hits", "checks"), [(0, 12), (9, 10), (13, 18), (14, 20), (70, 100)])
def test_the_sign_test_agrees_with_scipy(hits, checks):
    assert sign_test(hits, checks) == pytest.approx(
        binomtest(hits, checks, alternative="greater").pvalue
    )


@pytest.mark.parametrize("protocol", presets(), ids=lambda one: one.name)
@pytest.mark.parametrize("room", [100, None], ids=["100 screens", "100 items and their checks"])
def test_default_rates_tell_the_careless_from_the_careful(protocol, room):
    _, kinds = next_screens(0, 100, default_rate(protocol), room)
    tests = sum(kind in (Kind.DAMAGED, Kind.GOLD) for kind in kinds)
    # In a comparison, references are tests too.
    for count in {tests, tests + protocol.compares * kinds.count(Kind.REFERENCE)}:
        needed = next(hits for hits in range(count + 1) if check_verdict(hits, count) == "passed")
        assert binom.sf(needed - 1, count, 0.5) <= 0.05
        assert binom.cdf(needed - 1, count, 0.9) <= 0.015


@given(st.integers(1, 50), st.lists(st.integers(1, 9), min_size=1, max_size=30))
def test_the_rate_holds_however_the_work_is_cut_up(rate, batches):
    screens = checks = 0
    for batch in batches:
        taken, kinds = next_screens(screens, batch, rate, None)
        assert taken == batch
        screens, checks = screens + taken + len(kinds), checks + len(kinds)
    assert 0 <= checks - screens * rate / 100 < 1
