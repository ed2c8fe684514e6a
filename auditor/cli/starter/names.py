"""What a column's name says of it, in English, German, French and Spanish."""

from auditor.data.vocabulary import ATTRIBUTE_NAMES, name_words, word_set

# The American Community Survey's, which mean something else in any other file.
CENSUS_ATTRIBUTES = {"mar": "marital", "dis": "disability", "cit": "origin"}
# A column of yes and no that is named after one group.
GROUPS = {
    "sex": word_set("female male woman man women men weiblich mannlich femme homme mujer hombre"),
    "race": word_set("black white asian caucasian african minority nonwhite aian nhpi"),
    "ethnicity": word_set("hispanic latino"),
    "marital": word_set("married divorced widowed verheiratet"),
}
# Beside these, an attribute is still the person's own. `vehicle_age` and `manager_sex` are not.
OF_THE_PERSON = word_set(
    "applicant candidate borrower customer client employee patient person student derived eeo eeoc "
    "self reported identified identity id group band range bracket cat category code cd desc "
    "description status is has flag years year in at application of or and national country sexual "
    "protected worker background bewerber bewerbers des kunde jahren tranche d de du pays candidat "
    "situation etat estado grupo del pais solicitante cliente american"
)
BIRTH = word_set("dob born birth birthdate birthday dateofbirth geburtsdatum naissance nacimiento")
PLACES = word_set("country place land ort pays lieu pais lugar")
APPLIED = word_set("application applied decision antragsdatum candidature demande solicitud")

DECISIONS = word_set(
    "decision approved approve approval selected hired hire admitted admit accepted denied deny "
    "rejected declined granted offered offer shortlisted interviewed advanced promoted screened "
    "disposition action entscheidung genehmigt bewilligt eingestellt abgelehnt zusage accorde "
    "approuve embauche admis aprobado concedido contratado admitido"
)
# Beside "offer", these are the person's decision about you.
REPLIES = word_set("accepted declined rejected")
OUTCOMES = word_set("repaid defaulted recid recidivism reoffended ausfall zuruckgezahlt rembourse")
# Each may be a decision, an outcome or a feature.
RESULTS = word_set(
    "y target label class outcome result status stage risk default bad good churn fraud "
    "prediction predicted ergebnis resultat statut resultado estado"
)
OF_THE_RESULT = word_set(
    "is was final flag status loan credit application applicant candidate hiring admission taken "
    "yn y n two year kredit de"
)
SCORES = word_set("score probability prob rating")
MODEL_OUTPUTS = word_set("probability prob predicted prediction pred model decile")
COUNTS = word_set("n count freq frequency people headcount applicants anzahl effectif frecuencia")
WEIGHTS = word_set("fnlwgt pwgtp wgtp perwt hhwt sampleweight samplingweight surveyweight")

IDENTIFIERS = word_set(
    "id uuid guid key index unnamed ssn uli serialno serial iban passport account ref reference "
    "number no nr num nummer numero kundennummer personalnummer dni matricule"
)
PERSONAL = word_set(
    "name surname firstname lastname fullname forename username email mail phone telephone mobile "
    "address street ssn vorname nachname adresse anschrift strasse telefon nom prenom courriel "
    "nombre apellido apellidos direccion correo telefono recruiter interviewer reviewer "
    "underwriter officer manager by sachbearbeiter berater conseiller gestor"
)
# By themselves, as the name of a column of text.
PEOPLE = word_set(
    "applicant candidate borrower customer client employee patient person student kunde"
)
SALUTATIONS = word_set("salutation honorific anrede civilite")
# Their names are no one's.
THINGS = word_set(
    "product department dept job position company branch state county city school status "
    "university country region program programme course role agency type purpose"
)


def words_of(name: str) -> frozenset[str]:
    """With the whole name as one more word where it has digits inside, as RAC1P has."""
    words = name_words(name)
    whole = "".join(words)
    if any(whole in known for known in (*ATTRIBUTE_NAMES.values(), WEIGHTS)):
        return frozenset([whole])
    if BIRTH.intersection(words) and PLACES.intersection(words):
        words = ["birthplace", *(word for word in words if word not in BIRTH | PLACES)]
    return frozenset(word for word in words if not word.isdigit())
