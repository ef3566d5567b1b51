import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no deadline: a first call may compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Many images set this, and each process that a test starts would then compile all our source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported, which lives until the end."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """Other people's data and models, where they lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no shared folder beside the checkout")
    return folder


@pytest.fixture(scope="session")
def demo_model():
    """The example model, trained as `scorewright demo` trains it."""
    from scorewright_service.demo.example import train_example

    return train_example()
