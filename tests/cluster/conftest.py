import pytest

from support.cluster import Cluster


@pytest.fixture(params=["kafka", "postgres"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def cluster(start_server, engine):
    """Three nodes with the default settings."""
    return Cluster(start_server, engine)
