"""Recognises a table in which people have several rows, although `data.id` does not say so."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.scan.fingerprints import bucket_of, fingerprints, scrambled
from auditor.scan.roles import ColumnRoles
from auditor.stats.basic import divide

MOST_CANDIDATES = 4
FEWEST_REPEATED = 20
# The rows of the average row's person. Below this, no interval can be much over a tenth too narrow.
REPEATS = 1.25
LEAST_AGREEMENT = 0.8
# A column that is not named like a key needs many values, few rows each, and full agreement.
FEWEST_UNNAMED = 100
MOST_ROWS_UNNAMED = 60
LEAST_AGREEMENT_UNNAMED = 0.98
# Without an identifier the signs are weaker, so more is asked of them.
FEWEST_COPIED = 100
COPIES = 1.9
STILL_DISTINCT = 0.95

_PERSON = (
    "applicant|candidate|person|people|individual|customer|cust|client|borrower|employee|emp|worker"
    "|staff|member|user|patient|student|subject|respondent|participant|policyholder|insured|holder"
    "|tenant|defendant|claimant|driver|consumer|party|kunden?|bewerber|personal|cliente|persona"
)
_RECORD = "account|acct|application|app|loan|policy|case|household|contract|badge|file"
_KEY = "id|identifier|key|no|nr|num|number|nummer|ref|reference|code|uuid|guid|hash|token|name"
_ALONE = "ssn|sin|nino|mrn|cif|[pu]id|uuid|guid|e?mail|emailaddress|fullname|ref|key"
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


def sightings(roles: ColumnRoles, frame: pd.DataFrame, one_in: int) -> list[pd.DataFrame]:
    """For each likely identifier: rows by value and groups, for one value in so many."""
    found = []
    for key in roles.likely_ids:
        values = frame[key].to_numpy()
        is_kept = ~np.isnan(values) & (bucket_of(fingerprints([values], len(frame)), one_in) == 0)
        kept = frame[is_kept]
        columns = [values[is_kept], *(a.codes(kept) for a in roles.single_attributes)]
        found.append(pd.DataFrame(dict(enumerate(columns))).value_counts().reset_index())
    return found


def refuse_repeated_ids(roles: ColumnRoles, parts: Sequence[Sequence[pd.DataFrame]]) -> None:
    """A person's rows agree on their groups. Those of a branch or a vacancy do not."""
    for position, column in enumerate(roles.likely_ids.values()):
        seen = pd.concat([part[position] for part in parts])
        rows = seen.groupby(0)["count"].sum().to_numpy(float)
        if np.count_nonzero(rows > 1) < FEWEST_REPEATED or rows @ rows < REPEATS * rows.sum():
            continue
        is_named = bool(likely_identifiers([column]))
        if not is_named and rows.mean() > MOST_ROWS_UNNAMED:
            continue
        agreements = [
            kappa(known[0].to_numpy(), known[place].to_numpy(), known["count"].to_numpy(float))
            for place, attribute in enumerate(roles.single_attributes, 1)
            for known in [seen[seen[place] < len(attribute.groups)]]
        ]
        least = LEAST_AGREEMENT if is_named else LEAST_AGREEMENT_UNNAMED
        if np.fmin.reduce(agreements) >= least:
            raise InputError(
                f"data.id: people seem to have several rows each: column {column!r} repeats, "
                f"{rows.mean():.1f} times on average, and its rows agree on the protected groups. "
                f"Counted as different people, they would make chance look like proof. Add "
                f"`id: {column}` under `data`, or `id: none` if every row is a different person."
            )


def kappa(values: Floats | Ints, groups: Ints, rows: Floats | None = None) -> float:
    """Fleiss's kappa: how far beyond chance two rows with one value have the same group."""

    def pairs(codes: Ints) -> float:
        sizes = np.bincount(pd.factorize(codes)[0], rows).astype(float)
        return float(sizes @ (sizes - 1))

    value, (group, kinds) = pd.factorize(values)[0], pd.factorize(groups)
    chance = divide(pairs(group), pairs(np.zeros_like(group)))
    agreement = divide(pairs(value * len(kinds) + group), pairs(value))
    return float(divide(agreement - chance, 1 - chance))


def refuse_copied_rows(x: Floats, copies: Floats) -> None:
    """From the features of the distinct rows, and how often each row occurs.

    Coarse data has equal rows by chance, but then also rows that differ in one column only.
    """
    rows, features = x.shape
    if rows < FEWEST_COPIED or features < 2 or copies.mean() < COPIES:
        return
    prints = [
        scrambled(fingerprints([column], rows) + place) for place, column in enumerate(x.T, 1)
    ]
    whole = np.sum(prints, axis=0)
    if all(len(pd.unique(whole - own)) >= STILL_DISTINCT * rows for own in prints):
        raise InputError(
            f"data.id: the table seems to hold each person several times: rows that are alike in "
            f"every audited column occur {copies.mean():.1f} times on average. Remove the copies, "
            "name the person's column as `data.id`, or add `id: none` under `data` if every row "
            "is a different person."
        )
