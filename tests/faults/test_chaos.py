import random

import pytest

from tests.faults import chaos


@pytest.mark.timeout(600)
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_paid_sessions_ride_through_every_fault(tmp_path, database):
    chaos.run(tmp_path, database, chaos.faults_on(database), random.Random(1))
