"""Finds the module of auditor.report.facts for each check that has one."""

import pkgutil
from collections.abc import Callable, Mapping
from importlib import import_module

from auditor.report import facts
from auditor.report.facts import Facts as Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding

FACTS: Mapping[str, Callable[[ReportIndex, Finding], Facts]] = {
    module.name: import_module(f"{facts.__name__}.{module.name}").facts
    for module in pkgutil.iter_modules(facts.__path__)
}
