import pytest

from support.access import ADMIN_SECRET, Guarded
from support.certificates import Authority
from support.issuer import Issuer


@pytest.fixture
def admin_secret_file(tmp_path):
    path = tmp_path / "admin-secret"
    path.write_bytes(b"\xef\xbb\xbf" + ADMIN_SECRET.encode() + b"\r\n")
    return path


@pytest.fixture
def start_guarded(start_server, admin_secret_file):
    def start(*flags, tls=None, **options):
        server = start_server("--admin-secret-file", admin_secret_file, *flags, **options)
        return Guarded(server, tls)

    return start


@pytest.fixture
def guarded(start_guarded):
    return start_guarded()


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


@pytest.fixture
def issuer():
    with Issuer() as issuer:
        yield issuer
