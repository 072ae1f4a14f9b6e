"""A new browser of each engine for each test."""

import pytest

from cart.publish.serve import Server
from tests.engines.browsers import ENGINES, all_required, complaint, launch
from tests.engines.reader import Reader
from tests.support import running


@pytest.fixture(params=ENGINES)
def reader(request):
    if why := complaint(request.param):
        (pytest.fail if all_required() else pytest.skip)(why)
    with launch(request.param) as driver:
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
