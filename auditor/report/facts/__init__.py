"""What a check's sentences need beyond a finding's own fields. Most checks need nothing here.

A module that is named after a check gives it with `facts(index, finding)`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Facts:
    cases: tuple[str, ...] = ()
    """The variants that apply."""
    arguments: Mapping[str, object] = field(default_factory=dict)
