"""Where the shipped templates and configs are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the two folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
CONFIGS = _ROOT / "configs"
PROFILES = CONFIGS / "profiles"
