import pytest

from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from tests.learning.loans import QUICK, loans


@pytest.fixture(scope="session")
def learned():
    """The model and summary that a bare training makes of 2,000 loans."""
    return run_training(loans(2000), "bad", options=TrainingOptions(network=QUICK, segments=True))
