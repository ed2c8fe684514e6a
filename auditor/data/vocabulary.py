"""What common labels mean, in English, German, French and Spanish. docs/labels.md has the rules."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from auditor.labels import label_key

# Each meaning's labels, as `plain_words` leaves them. Of those present, the first names the group.
SEXES = {
    "female": "female, females, woman, women, weiblich, frau, femme, feminin, mujer, femenino, "
    "femenina, feminino, fem, f, w",
    "male": "male, males, man, men, mannlich, maennlich, mann, homme, masculin, hombre, masculino, "
    "varon, masc, m, h",
    "non-binary": "non binary, nonbinary, nichtbinar, nicht binar, non binaire, no binario",
}
RACES = {
    "black": "black or african american, black african american, black, african american",
    "white": "white, caucasian",
    "asian": "asian",
    "hispanic": "hispanic or latino, hispanic latino, hispanic, latino, latina, latinx",
    "not hispanic": "not hispanic or latino, not hispanic, non hispanic",
    "native american": "american indian or alaska native, native american or alaska native, "
    "american indian or alaskan native, american indian alaska native, "
    "american indian alaskan native, native american, american indian, aian",
    "pacific islander": "native hawaiian or other pacific islander, "
    "native hawaiian or pacific islander, nhpi, nhopi",
    "multiracial": "two or more races, 2 or more races, two or more, multiracial, multi racial",
}
MARITAL_STATUSES = {
    "married": "married, verheiratet, marie, mariee, casado, casada",
    "single": "single, ledig, celibataire, soltero, soltera",
    "divorced": "divorced, geschieden, divorce, divorcee, divorciado, divorciada",
    "widowed": "widowed, widow, widower, verwitwet, veuf, veuve, viudo, viuda",
}
ANSWERS = {
    "yes": "yes, true, ja, oui, si, sim, wahr, vrai, verdadero, y, t, j, 1",
    "no": "no, false, nein, non, nao, falsch, faux, falso, n, f, 0",
}
# These are good for the person in any column, but one may be a step short of another.
SUCCESSES = {
    "approved": "approved, approve, approval, genehmigt, bewilligt, approuve, approuvee, "
    "aprobado, aprobada",
    "accepted": "accepted, accept, angenommen, accepte, acceptee, aceptado, aceptada",
    "granted": "granted, grant, gewahrt, accorde, accordee, concedido, concedida",
    "hired": "hired, hire, eingestellt, embauche, embauchee, contratado, contratada",
    "selected": "selected, select, ausgewahlt, selectionne, seleccionado, seleccionada",
    "admitted": "admitted, admit, zugelassen, admis, admise, admitido, admitida",
    "passed": "passed, pass, bestanden",
}
REFUSALS = {
    "refused": "denied, deny, denial, declined, decline, rejected, reject, refused, abgelehnt, "
    "refuse, refusee, rejete, rejetee, rechazado, rechazada, denegado, denegada",
    "failed": "failed, fail",
}
# Letters that say nothing until a label beside them shows which word they shorten.
_NEEDS_COMPANY = {"w": "male", "h": "female"}

_NOT_RECORDED = re.compile(
    r"|n a|na|<na>|xna|n k|n d|nan|null|unk|unknown|missing|blank|empty|undefined"
    r"|no (data|record|information)|not (known|available|applicable|on file)"
    r"|(not( yet)?|none) (recorded|provided|reported|stated|specified|given|collected|supplied"
    r"|entered|captured|obtained)|(un|non )(recorded|available|reported|stated|specified)"
    r"|unbekannt|keine angaben?|ohne angaben?|k a|nicht (bekannt|angegeben|zutreffend)"
    r"|inconnue?|non (renseigne|precise|communique|specifie)e?|sans objet"
    r"|non (disponible|applicable)"
    r"|desconocid[oa]|sin (datos?|especificar)|no (consta|disponible|aplica|especificado)"
)
_FORMULA_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NUM!|NULL!|NAME\?|SPILL!)")
_TELL = (
    r"(say|answer|state|respond|disclose|specify|share|report|provide|(self ?)?identify"
    r"|self disclose)( (this|that|it|my|the|an?)( .*)?| information| status| for .*)?"
)
_SUBJECT = r"(race|sex|gender|ethnicity|age|information|info|data|patient|applicant|status)"
_NOT_ANSWERED = re.compile(
    rf"(i )?(declined?|declines|refused?|refuses)( to {_TELL})?|declined self identification"
    rf"|(i )?(would |d )?(prefers?|preferred|choose|chooses|chose|elected|rather|wish) "
    rf"(not( to)?|to not) {_TELL}"
    rf"|(i )?(do not|does not|did not|don t|dont|doesn t|didn t)"
    rf"( (wish|want|care) to)? ({_TELL}|know)"
    r"|(not|un|non) ?(self )?(answered|disclosed|declared|identified|indicated|determined|asked)"
    rf"|(not |un)willing to {_TELL}"
    rf"|no (answer|response|{_SUBJECT}) (given|provided|specified|indicated|recorded|stated)"
    r"|no (answer|response|reply|selection)|non ?response|withheld|redacted|opt(ed)? out|pnts|pnta"
    r"|not sure|unsure|asked but \w+( to answer)?|not selected|please select|select( one)?|tbd"
    r"|unassigned|unclassified|not stated .*"
    r"|unable to determine|does not apply|not provided by applicant.*|free form text only"
    r"|no co applicant|exempt"
    r"|(ich )?mochte (ich )?(nicht (antworten|sagen|angeben)|keine angaben? machen)|verweigert"
    r"|(je )?(ne souhaite pas|prefere ne pas) (repondre|le dire|dire|preciser)|sans reponse|refus"
    r"|ne sait pas|nsp|prefier[oe] no (decirlo|decir|responder|contestar)|no contesta|no sabe"
    r"|ns nc|no sabe no contesta|sin respuesta"
)
# As in "Race Not Available", "Decline to state gender" and "9 - Unknown".
_AROUND = re.compile(
    rf"^(-?\d+ ?=? ?|{_SUBJECT} )+|( -?\d+| {_SUBJECT})+$| not hispanic or latino$"
)
# As in "1 - Male", "White (Not Hispanic or Latino)" and "Not Specified (United States)".
_CODE_BEFORE = re.compile(r"^\s*(?:\d{1,2}|[a-z]) ?[-–=:.)] ?(?=[^\W\d]{2})", re.IGNORECASE)
_COUNTRY_AFTER = re.compile(r"(?<=\S) *\((?:united \w+[^()]*|usa?|uk|canada)\)\s*$", re.IGNORECASE)
_EEO_ENDING = re.compile(r"(?<=\w) (?:not hispanic(?: or latino)?|non hispanic)$")
_EITHER = re.compile(r"/|,|\(| or | - ", re.IGNORECASE)


def plain_words(text: str) -> str:
    """In lower case, without accents, and with single spaces for punctuation other than signs."""
    letters = unicodedata.normalize("NFKD", label_key(text))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.sub(r"[\s_/\\.,:;?()\[\]#'’]|[-–—](?!\d)", " ", bare).split())


def _core_words(label: str) -> str:
    """Without what a system puts around each of its labels."""
    return _EEO_ENDING.sub("", plain_words(_CODE_BEFORE.sub("", label)))


def is_not_recorded(label: str) -> bool:
    """Whether it stands for a blank, in a column of any kind."""
    return bool(_NOT_RECORDED.fullmatch(plain_words(label)) or _FORMULA_ERROR.fullmatch(label))


def is_non_answer(label: str) -> bool:
    """Whether it leaves a person's group unknown. "None" is an answer: no religion, say."""

    def says_nothing(text: str) -> bool:
        words = plain_words(text)
        return any(
            _NOT_RECORDED.fullmatch(form) or _NOT_ANSWERED.fullmatch(form)
            for form in (
                words,
                _AROUND.sub("", words) or words,
                _core_words(_COUNTRY_AFTER.sub("", text)),
            )
        )

    parts = [part for part in _EITHER.split(label) if plain_words(part) not in ("", "other")]
    return (
        is_not_recorded(label)
        or says_nothing(label)
        or (bool(parts) and all(map(says_nothing, parts)))
    )


def is_code(label: str) -> bool:
    return bool(re.fullmatch(r"-?\d+", label_key(label)))


class Vocabulary:
    """Labels with a known meaning. A letter or a digit has one only in the right company."""

    def __init__(self, meanings: dict[str, str]) -> None:
        self._meaning = {
            word: meaning for meaning, words in meanings.items() for word in words.split(", ")
        }
        self._rank = {word: rank for rank, word in enumerate(self._meaning)}

    def meaning(self, label: str) -> str | None:
        """What it may mean, taken by itself."""
        return self._meaning.get(_core_words(label))

    def fullest(self, labels: Iterable[str]) -> str:
        """The synonym to call them all by. It does not depend on how many people have each."""
        return min(labels, key=lambda label: (self._rank[_core_words(label)], len(label), label))

    def meanings(self, labels: Sequence[str]) -> dict[str, str]:
        """Of those labels of one column whose meaning is beyond doubt."""
        words = {label: _core_words(label) for label in labels}
        possible = {label: self._meaning[w] for label, w in words.items() if w in self._meaning}
        is_binary = all(words[label] in ("0", "1") for label in labels if is_code(label))

        def is_sure(label: str, meaning: str) -> bool:
            letter = words[label]
            if len(letter) > 1:
                return True
            if letter.isdigit():
                return is_binary
            rivals = (other for other in labels if words[other].startswith(letter))
            company = _NEEDS_COMPANY.get(letter)
            return all(possible.get(rival) == meaning for rival in rivals) and (
                company is None or company in possible.values()
            )

        sure = {label: meaning for label, meaning in possible.items() if is_sure(label, meaning)}
        if "h" in words.values() and "f" not in words.values():
            # Beside H for hombre, M is mujer.
            return {label: meaning for label, meaning in sure.items() if words[label] != "m"}
        return sure


RESULTS = Vocabulary(ANSWERS | SUCCESSES | REFUSALS)
SEX, RACE, MARITAL_STATUS, YES_OR_NO = map(Vocabulary, (SEXES, RACES, MARITAL_STATUSES, ANSWERS))


def vocabulary_of(labels: Sequence[str]) -> Vocabulary | None:
    """The one that an attribute's labels come from. F may be Female or False, M Male or Married."""
    lettered = [label for label in labels if not is_code(label)]

    def evidence(vocabulary: Vocabulary) -> tuple[int, int]:
        known = [label for label in lettered if vocabulary.meaning(label)]
        return sum(len(label) > 1 for label in known), len(known)

    best = max((SEX, YES_OR_NO, RACE, MARITAL_STATUS), key=evidence)
    words, known = evidence(best)
    return best if words or known > len(lettered) / 2 else None


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words in a column's name, by the attribute that they stand for.
ATTRIBUTE_NAMES = {
    "sex": word_set("sex gender geschlecht sexe sexo genero pesex"),
    "race": word_set("race racial raza rac1p ptdtrace raced raceethnicity"),
    "ethnicity": word_set(
        "ethnicity ethnic ethnie ethnique ethnizitat ethnische etnia etnico hisp hispan pehspnon"
    ),
    "age": word_set("age agep prtage agegroup alter altersgruppe lebensalter edad"),
    "origin": word_set(
        "nationality citizenship origin nativity herkunft herkunftsland staatsangehorigkeit "
        "staatsangehoerigkeit nationalitat nationalitaet migrationshintergrund geburtsland origine "
        "nationalite origen nacionalidad birthplace pobp native foreign"
    ),
    "religion": word_set("religion konfession"),
    "disability": word_set(
        "disability disabled behinderung schwerbehinderung handicap discapacidad"
    ),
    "marital": word_set("marital marst familienstand matrimonial matrimoniale civil"),
    "veteran": word_set("veteran"),
    "pregnancy": word_set("pregnant pregnancy"),
    "orientation": word_set("orientation"),
}


def name_words(name: str) -> list[str]:
    """The words of a column's name, however they are joined: `applicantRace-1` has three."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", plain_words(spaced))


def is_age(name: str) -> bool:
    words = set(name_words(name))
    is_in_years = not words & {"days", "weeks", "months"}
    return is_in_years and bool(words & ATTRIBUTE_NAMES["age"])
