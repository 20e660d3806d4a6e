import pytest
from caller import Caller
from local_stack import LocalStack
from tour import take_tour


@pytest.fixture(scope="session")
def stack():
    with LocalStack() as started:
        started.script("up")
        yield started


@pytest.fixture(scope="session")
def api(stack):
    return Caller(stack)


@pytest.fixture(scope="session")
def tour(api):
    """The caller, once it has made every kind of object and event."""
    take_tour(api)
    return api
