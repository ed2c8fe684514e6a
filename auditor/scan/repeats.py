"""Recognises a table in which people have several rows, although `data.id` does not say so."""

import re
from collections.abc import Iterable

from auditor.labels import label_key

MOST_CANDIDATES = 4

_PERSON = (
    "applicant|candidate|person|people|individual|customer|cust|client|borrower|employee|emp|worker"
    "|staff|member|user|patient|student|subject|respondent|participant|policyholder|insured|holder"
    "|tenant|defendant|claimant|driver|consumer|party|kunden?|bewerber|personal|cliente|persona"
)
_RECORD = "account|acct|application|app|loan|policy|case|household|contract|badge|file"
_KEY = "id|identifier|key|no|nr|num|number|nummer|ref|reference|code|uuid|guid|hash|token|name"
_ALONE = "ssn|sin|nino|mrn|cif|[pu]id|uuid|guid|e?mail|emailaddress|fullname|name|ref|key"
_PLAINLY = re.compile(rf"({_PERSON})({_KEY})?|({_KEY})({_PERSON})|id|{_ALONE}")
_PERHAPS = re.compile(rf".*({_PERSON}|{_RECORD})({_KEY})|{_RECORD}")
_ENDS_IN_ID = re.compile(r"(?i:(^|[\W_])id([\W_]|$))|[a-z]I[dD]$")


def likely_identifiers(columns: Iterable[str]) -> list[str]:
    """The columns whose names suggest that they name a person, the likeliest first."""

    def doubt(name: str) -> int | None:
        letters = re.sub(r"[\W_]", "", label_key(name))
        signs = (_PLAINLY.fullmatch(letters), _PERHAPS.fullmatch(letters), _ENDS_IN_ID.search(name))
        return next((rank for rank, sign in enumerate(signs) if sign), None)

    ranked = sorted((rank, name) for name in columns if (rank := doubt(name)) is not None)
    return [name for _, name in ranked[:MOST_CANDIDATES]]
