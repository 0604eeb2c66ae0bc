"""Numbers, sizes and times as people write them."""

import sys

import pytest

import hashlife
from hashlife import ArgumentError, LimitError, parse_duration, parse_number, parse_size

NUMBERS = {
    "1000000": 10**6,
    "1,000,000": 10**6,
    "1_000_000": 10**6,
    "1e30": 10**30,
    "1E+3": 1000,
    "2.5e9": 25 * 10**8,
    "1500e-2": 15,
    "10^9": 10**9,
    " 2^64 + 3": 2**64 + 3,
    "2**64": 2**64,
    "3*2^5-1": 95,
    "2^3^2": 512,
    "-2^4": -16,
    "0e999999999": 0,
    "1^10^1000": 1,
    "2^65536": 2**65536,
}


@pytest.mark.parametrize("text", NUMBERS)
def test_numbers(text):
    assert parse_number(text) == NUMBERS[text]


@pytest.mark.parametrize(
    "text", ["", "+", "1.5", "1,5", "1e-3", "ten", "1 000", "2^", "2^-1", "0x10", "inf", "٣", "1e"]
)
def test_what_is_not_an_exact_number(text):
    with pytest.raises(ArgumentError):
        parse_number(text)


@pytest.mark.parametrize(
    "text", ["10^10^10", "1e999999999", "2^65536+1", "-2^65537", "9^9^9^9", "1e19000*1e19000"]
)
def test_a_number_beyond_the_limit_is_never_built(text):
    with pytest.raises(LimitError, match=r"2\^65536"):
        parse_number(text)


def test_long_numbers_leave_the_hosts_digit_limit_alone():
    limit = sys.get_int_max_str_digits()
    far = hashlife.load("block").shift(parse_number("1" + "0" * 6000), 0)
    assert "0" * 6000 in repr(far.bounding_box)
    assert "~1.00e6000" in repr(far)
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    ("text", "size_bytes"),
    [("500M", 500 << 20), ("4g", 4 << 30), ("1.5GiB", 1536 << 20), ("64 kB", 64 << 10), ("9", 9)],
)
def test_sizes(text, size_bytes):
    assert parse_size(text) == size_bytes


@pytest.mark.parametrize(
    ("text", "seconds"), [("90", 90), ("90s", 90), ("1.5m", 90), ("1h30m", 5400), ("500ms", 0.5)]
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("parse", [parse_size, parse_duration])
@pytest.mark.parametrize("text", ["", "lots", "-1", "nan", "1e9", "1 1"])
def test_what_is_neither_a_size_nor_a_duration(parse, text):
    with pytest.raises(ArgumentError):
        parse(text)


@pytest.mark.parametrize(
    ("number", "options", "text"),
    [
        (0, {}, "0"),
        (-1000, {}, "-1,000"),
        (10**18 - 1, {}, "999,999,999,999,999,999"),
        (10**18, {}, "1e18"),
        (-25 * 10**5000, {}, "-2.5e5001"),
        (2**64, {}, "~1.84e19"),
        (10**30 - 1, {}, "~1.00e30"),
        (1234567, {"digits": 6}, "~1.23e6"),
        (10**6000 + 1, {"digits": 7000}, "1" + ",000" * 1999 + ",001"),
    ],
    ids=range(9),  # Some of the numbers are too long for pytest to print.
)
def test_numbers_for_people(number, options, text):
    assert hashlife.format_number(number, **options) == text
    if not text.startswith("~"):
        assert parse_number(text) == number
