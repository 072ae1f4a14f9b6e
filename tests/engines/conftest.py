"""One browser of each engine, shared by its tests."""

import os

import pytest

from cart.publish.serve import Server
from tests.engines.browsers import ENGINES, launch, missing
from tests.engines.reader import Reader
from tests.support import running


@pytest.fixture(scope="session", params=ENGINES)
def driver(request):
    if absent := missing(request.param):
        give_up = pytest.fail if os.environ.get("CART_LAB_EVERY_ENGINE") else pytest.skip
        give_up(f"Not tested in {request.param}: install {' and '.join(absent)}.")
    with launch(request.param) as driver:
        yield driver


@pytest.fixture
def reader(driver):
    reader = Reader(driver)
    yield reader
    reader.leave()


@pytest.fixture(params=["hosted", "from-disk"])
def address(request, dist):
    """Each form of the site."""
    if request.param == "from-disk":
        yield (dist / "offline.html").as_uri()
        return
    with running(Server(dist)) as server:
        yield server.url
