"""Every sentence that a reader sees, in any language, and the formats of the values in them."""

from auditor.wording.numbers import Beside
from auditor.wording.sentences import Catalogue, catalogue
from auditor.wording.text import brief, printable

__all__ = ["Beside", "Catalogue", "brief", "catalogue", "printable"]
