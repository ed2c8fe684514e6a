"""Which of a feature's values identify people, however often they repeat."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa

from auditor.arrays import Bools, Ints
from auditor.data.typing.numbers import MOST_CODES, matches
from auditor.errors import suggest

_PERSON = (
    "account|acct|adviser|advisor|agent|applicant|application|borrower|broker|candidate|card|case"
    "|claimant|client|contact|customer|cust|doctor|driver|emp|employee|holder|household|insured"
    "|interviewer|licen[cs]e|loan|manager|member|national|officer|owner|patient|person|policy"
    "|recruiter|reviewer|staff|student|supervisor|tax|tenant|underwriter|user"
)
# These hold for a column of numbers too.
_NUMBERED = re.compile(
    rf"(?:^|{_PERSON}) ?(?:id|no|nr|num|number|ref)$"
    r"|(?:^| )(?:ssn|nino|iban|pan|passport|(?:tele|cell)?phone|tel|mobile|fax|msisdn|account|acct)"
    r"(?: ?(?:no|nr|num|number))?$"
)
_NAMED = re.compile(
    rf"(?:^|(?:first|last|full|given|family|middle|maiden|sur|fore|nick|vor|nach|{_PERSON}) ?)name$"
    r"|^(?:first|last|nom|prénom|prenom|nombre|apellidos?)$"
    r"|(?:^| )(?:e ?mail|address|addr|adresse|street|strasse)(?: ?(?:line)? ?\d)?$"
)
# A column that is named for who somebody is, as `recruiter` and `approved_by` are.
_STAFF = re.compile(
    r"(?:^| )(?:advis[eo]r|agent|analyst|approver|assessor|broker|caseworker|doctor|interviewer"
    r"|manager|mgr|mlo|officer|originator|loan processor|recruiter|rep|representative|reviewer"
    r"|supervisor|underwriter|\w*bearbeiter|\w*berater|conseiller|assignee|assigned to"
    r"|(?:approved|assessed|created|decided|handled|interviewed|processed|reviewed) by)"
    r"(?: ?\d)?$"
)
_SUBJECT = re.compile("applicant|borrower|candidate|client|customer|employee|patient|student")
_CAPITALISED_WORDS = r"^\p{Lu}[\pL'’.-]*,?(?: [\pL'’.-]+)* \p{Lu}[\pL'’.-]*$"
_PLACE_CODE = re.compile("zip|post|tract|block|county|fips|geo|msa|district")

_STREET = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|pl|close"
    "|terrace|highway|hwy|circle|square|crescent|parkway|trail|loop|ridge|hollow|broadway|plaza"
    "|alley|grove|gardens|mews|camino"
)
_PERSONAL = "|".join(
    (
        r"\S@\S+\.\S",
        r"^https?://",
        r"^[0-9a-f-]{20,}$",
        r"^\d{1,3}(?:\.\d{1,3}){3}$",
        r"^[a-z]{2}\d\d(?: ?[a-z0-9]{4}){3}",
        r"[*x•]{4}[ -]?\d{4}$",
        r"^(?:\+\d[\d ()./-]{7,}|\(?\d{3}\)?[ .-]?\d{2,3}[ .-]\d{4}|0\d[\d ./-]{7,}\d)(?: ?x\d+)?$",
        r"^\d{4}(?:[ -]\d{4}){2,}",
        rf"^(?:(?:flat|apt|unit)\b.*)?\d+[a-z]?,? .*\b(?:{_STREET})\b",
        r"(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|straat|laan) \d",
        r"^\d+,? (?:rue|avenue|boulevard|chemin) |^(?:calle|avenida|via|rua) .*\d|\bp\.? ?o\.? box",
        r"^(?:mr|mrs|ms|miss|mx|dr|prof|herr|frau|mme)\.? \pL",
    )
)
_SERIAL = r"^(?:\d{7,}|\pL{1,6}[ _/#-]?\d[\d/-]{3,}\d\pL?)$"
# Common given names of several languages. A few among a column's values give all of them away.
_GIVEN_NAMES = """
aaliyah adam ahmed aisha alex alexander ali alice amanda amit amy ana andrea andrew angela ann anna
anne anthony antonio ashley barbara ben betty bob brian carlos carmen carol charles chloe chris
christopher claire daniel david deborah diego donald donna elena elizabeth emily emma eric fatima
francisco frank gary george giulia hannah hans hassan helen hiroshi ibrahim ivan jack jamal james
jan jane jason jean jeffrey jennifer jessica john jorge jose josé joseph joshua juan julia karen
katarzyna kenneth kevin kimberly klaus lakisha laura linda lisa lucas luis marco margaret maria
maría marie mark mary matthew mei melissa michael michelle miguel mohamed mohammed muhammad nancy
noah olga oliver olivia omar patricia paul pedro peter pierre priya rahul raj rebecca richard robert
ryan sabine sam sandra sara sarah scott sofia sophie stefan stephanie stephen steven susan thomas
timothy tom wei william yuki
""".split()  # noqa: SIM905
# Common surnames that are no colour, trade or other everyday word.
_SURNAMES = """
adams ali allen anderson chen clark davies davis dubois evans fernandez garcia gonzalez gupta harris
hernandez jackson johnson jones khan kim kowalski kumar lee lewis li liu lopez martin martinez meyer
miller moore mueller müller murphy nelson nguyen patel perez ramirez roberts robinson rodriguez
rossi sanchez schmidt schneider sharma silva singh smith taylor thompson torres wang williams wilson
wright zhang
""".split()  # noqa: SIM905
_GIVEN = f"(?:{'|'.join(_GIVEN_NAMES)})"
_SURNAME = f"(?:{'|'.join(_SURNAMES)})"
_FULL_NAME = (
    rf"^{_GIVEN}(?:[ ._][\pL'’.-]+){{0,3}}$|^[\pL'’ -]+, ?{_GIVEN}\b"
    rf"|^(?:[\pL'’.-]+ ){{1,2}}{_SURNAME}$|^{_SURNAME}, ?\pL"
)
# As a column's labels, `A. White` and `B. Black` may as well be lettered answers.
_INITIAL_AND_NAME = r"^\pL\. ?\pL{3,}$"
_SAINT = re.compile(r"(?i)(?:sainte?|sint|st|san|santa)\b")
_SHARE_OF_NAMES = 0.15
_FEWEST_NAMES = 2
_FEWEST_DIGITS = 9
_FEWEST_DIGITS_IF_NAMED = 5
# Unix time in any unit, or a date and a time run together.
_TIMESTAMP = re.compile(r"1\d{9}(?:\d{3})*|(?:19|20)\d\d[01]\d[0-3]\d(?:\d\d)+")
# A flag such as `has_phone` or `address: same, moved` has no more levels than this.
MOST_FLAGS = 5
# A column with more labels than this may hold identifiers, so none of them is shown.
MOST_LABELS_SHOWN = 200


def _words(column: str) -> str:
    return " ".join(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", column)).casefold().strip()


def are_serial_numbers(column: str, values: Collection[object]) -> bool:
    """From some of a column's different numbers. Few quantities are long and all as long."""
    if not all(isinstance(value, float) and value.is_integer() for value in values):
        return False
    digits, words = [f"{value:.0f}" for value in values], _words(column)
    if len(digits) <= MOST_FLAGS or not all(map(str.isdecimal, digits)):
        return False
    shortest, longest = min(map(len, digits)), max(map(len, digits))
    if _NUMBERED.search(words):
        return shortest >= _FEWEST_DIGITS_IF_NAMED
    is_time = all(map(_TIMESTAMP.fullmatch, digits))
    is_round = all(number.endswith("00") for number in digits)
    return shortest == longest >= _FEWEST_DIGITS and not (is_time or is_round)


def look_personal(values: Sequence[str]) -> Bools:
    """Each value by itself: an address, a phone or account number, a name."""
    return matches(
        pa.array(values, pa.large_string()),
        f"(?i){_PERSONAL}|{_SERIAL}|{_FULL_NAME}|{_INITIAL_AND_NAME}",
    )


def is_somebody(label: str) -> bool:
    """A full name or an e-mail address among labels where a single word may be a group."""
    may_be_a_name = " " in label.strip() and not _SAINT.match(label)
    pattern = r"\S@\S+\.\S" + f"|(?i:{_FULL_NAME})" * may_be_a_name
    return bool(matches(pa.array([label], pa.large_string()), pattern)[0])


def names_people(column: str, levels: Sequence[str]) -> bool:
    """Whether a column holds names or addresses. Codes do not count: a job or a branch has one."""
    text, words = pa.array(levels, pa.large_string()), _words(column)
    is_staff, half = bool(_STAFF.search(words)), len(levels) / 2
    is_named_so = is_staff or _NAMED.search(words)
    if is_named_so and (len(levels) > MOST_FLAGS or words[1:].endswith("name")):
        return True
    if _PLACE_CODE.search(words):
        return False
    names = matches(text, f"(?i){_FULL_NAME}").sum()
    return bool(
        names >= max(_FEWEST_NAMES, _SHARE_OF_NAMES * len(levels))
        or matches(text, f"(?i){_PERSONAL}").sum() > half
        or (is_staff and matches(text, _CAPITALISED_WORDS).sum() > half)
    )


def identifying(column: str, levels: Sequence[str], rows: Ints) -> Bools:
    """Which of a feature's levels must not be shown. `rows` counts each."""
    text, words = pa.array(levels, pa.large_string()), _words(column)
    is_place = bool(_PLACE_CODE.search(words))
    personal = matches(text, r"\S@\S" if is_place else f"(?i){_PERSONAL}|{_SERIAL}")
    whole_column = (
        names_people(column, levels)
        or (bool(_NUMBERED.search(words) or _SUBJECT.fullmatch(words)) and len(levels) > MOST_FLAGS)
        or (not is_place and (rows == 1).sum() > max(MOST_CODES, rows.sum() / 2))
        or (personal | matches(text, _INITIAL_AND_NAME)).sum() > len(levels) / 2
    )
    return personal | whole_column


def suggest_label(label: str, column: str, levels: Sequence[str]) -> str:
    """The end of a message about a label that a column lacks. Messages end up in logs."""
    if len(levels) > MOST_LABELS_SHOWN or names_people(column, levels):
        return "Correct or remove it."
    return suggest(label, (level for level in levels if "@" not in level))


def pseudonyms(levels: Sequence[str], hidden: Bools, rows: Ints) -> tuple[str, ...]:
    """Numbered from the commonest, which tells nothing of the value, as a hash would."""
    shown = list(levels)
    order = np.argsort(-rows, kind="stable")
    for rank, position in enumerate(order[hidden[order]].tolist(), 1):
        shown[position] = f"(withheld {rank})"
    return tuple(shown)
