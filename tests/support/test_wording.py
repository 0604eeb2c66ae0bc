"""How values are shortened for messages."""

import hashlife
from hashlife.support.wording import short_code


def test_only_a_long_apgcode_is_shortened():
    pulsar = hashlife.load("pulsar").apgcode
    assert short_code(pulsar) == pulsar
    long = "xp30_" + "0123456789" * 20
    assert short_code(long) == "xp30_01234567890123456789012...890123456789"
