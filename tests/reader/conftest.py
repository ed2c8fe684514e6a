import pytest

import auditor

from .page import Page


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Audits a case and opens what was written. Other keywords are added to the config."""

    def read(case, previous=(), **config):
        report = auditor.audit(
            case.config | config,
            data=case.data,
            model=case.model,
            previous=[page.folder for page in previous],
        )
        return Page(report.save(tmp_path_factory.mktemp("review") / "report", formats=["html"]))

    return read
