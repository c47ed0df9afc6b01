import pytest
from django.core.exceptions import ValidationError

from staff.amounts import parse


@pytest.mark.parametrize(
    "typed",
    ["1000", "1,000", "1.000", "1 000", "1\u00a0000", "1\u202f000", "1'000", " +1,000 ", "１０００", "1000 chips"],
)
def test_ways_to_write_a_thousand(typed):
    assert parse(typed) == 1_000


@pytest.mark.parametrize("typed", ["-1.000.000", "−1,000,000", "– 1 000 000"])
def test_any_minus_takes(typed):
    assert parse(typed) == -1_000_000


@pytest.mark.parametrize(
    ("why", "cases"),
    [
        ("whole numbers", ["1.5", "1,50", "0.500", "1,000.500", "1000.000", "10,00", ".5", "1,,000", "1 0"]),
        ("too long", ["9" * 5_000]),
        ("Zero", ["0", "-0", "000"]),
        ("at most 1,000,000", ["1000001", "-1.000.001", "9" * 1_000]),
        ("in digits", ["", "-", "ten", "1e3", "1k", "--5", "5-", "NaN", "١٠"]),
    ],
)
def test_a_refusal_says_why(why, cases):
    for typed in cases:
        with pytest.raises(ValidationError, match=why):
            parse(typed)
