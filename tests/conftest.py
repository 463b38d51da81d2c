import gc
from functools import cache

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from scripts import translate

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """No test reads or fills the user's cache of fits."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def one_parser():
    """Typer builds every command anew for each command line, which takes longer than many do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


def pytest_collection_finish():
    gc.freeze()  # the tests and their imports stay, so no search for garbage need visit them


def pytest_configure():
    gc.set_threshold(100_000)  # as the command line sets it
    translate.compile_stale()
