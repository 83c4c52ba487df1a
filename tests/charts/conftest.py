import pytest
from altair.utils.schemapi import debug_mode


@pytest.fixture(autouse=True)
def checked_once():
    """Altair checks each part of a chart as it is made, and again the whole when it is drawn."""
    with debug_mode(False):
        yield
