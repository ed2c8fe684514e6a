import os
from pathlib import Path

import pytest

from tests.helpers.audits import command

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "MLFLOW_DISABLE_TELEMETRY": "true"}


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not part of the repository."""
    folder = os.environ.get("AUDITOR_TEST_DATA")
    if not folder:
        pytest.skip("AUDITOR_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder that `auditor demo` writes."""
    folder = tmp_path_factory.mktemp("demo") / "report"
    result = command("demo", "--out", folder)
    assert result.exit_code == 0, result.output
    return folder
