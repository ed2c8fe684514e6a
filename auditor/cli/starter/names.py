"""What a column's name says of it, in English, German, French and Spanish."""

from auditor.data.vocabulary import name_words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ATTRIBUTES = {
    "sex": _words("sex gender geschlecht sexe sexo genero pesex"),
    "race": _words("race racial raza rac1p ptdtrace raced raceethnicity"),
    "ethnicity": _words(
        "ethnicity ethnic ethnie ethnique ethnizitat ethnische etnia etnico hisp hispan pehspnon"
    ),
    "age": _words("age agep prtage agegroup alter altersgruppe lebensalter edad"),
    "origin": _words(
        "nationality citizenship origin nativity herkunft herkunftsland staatsangehorigkeit "
        "staatsangehoerigkeit nationalitat nationalitaet migrationshintergrund geburtsland origine "
        "nationalite origen nacionalidad birthplace native foreign"
    ),
    "religion": _words("religion konfession"),
    "disability": _words("disability disabled behinderung schwerbehinderung handicap discapacidad"),
    "marital": _words("marital marst familienstand matrimonial matrimoniale civil"),
    "veteran": _words("veteran"),
    "pregnancy": _words("pregnant pregnancy"),
    "orientation": _words("orientation"),
}
# The American Community Survey's, which mean something else in any other file.
CENSUS_ATTRIBUTES = {"mar": "marital", "dis": "disability", "cit": "origin"}
# A column of yes and no that is named after one group.
GROUPS = {
    "sex": _words("female male woman man women men weiblich mannlich femme homme mujer hombre"),
    "race": _words("black white asian caucasian african minority nonwhite aian nhpi"),
    "ethnicity": _words("hispanic latino"),
    "marital": _words("married divorced widowed verheiratet"),
}
# Beside these, an attribute is still the person's own. `vehicle_age` and `manager_sex` are not.
OF_THE_PERSON = _words(
    "applicant candidate borrower customer client employee patient person student derived eeo eeoc "
    "self reported identified identity id group band range bracket cat category code cd desc "
    "description status is has flag years year in at application of or and national country sexual "
    "protected worker background bewerber bewerbers des kunde jahren tranche d de du pays candidat "
    "situation etat estado grupo del pais solicitante cliente american"
)
BIRTH = _words("dob born birth birthdate birthday dateofbirth geburtsdatum naissance nacimiento")
APPLIED = _words("application applied decision antragsdatum candidature demande solicitud")

DECISIONS = _words(
    "decision approved approve approval selected hired hire admitted admit accepted denied deny "
    "rejected declined granted offered offer shortlisted interviewed advanced promoted screened "
    "disposition action entscheidung genehmigt bewilligt eingestellt abgelehnt zusage accorde "
    "approuve embauche admis aprobado concedido contratado admitido"
)
OUTCOMES = _words("repaid defaulted recid recidivism reoffended ausfall zuruckgezahlt rembourse")
# Each may be a decision, an outcome or a feature.
RESULTS = _words(
    "y target label class outcome result status stage risk default bad good churn fraud "
    "prediction predicted ergebnis resultat statut resultado estado"
)
OF_THE_RESULT = _words(
    "is was final flag status loan credit application applicant candidate hiring admission taken "
    "yn y n two year kredit de"
)
SCORES = _words("score probability prob rating")
MODEL_OUTPUTS = _words("probability prob predicted prediction pred model decile")
COUNTS = _words("n count freq frequency people headcount applicants anzahl effectif frecuencia")
WEIGHTS = _words("fnlwgt pwgtp wgtp perwt hhwt sampleweight samplingweight surveyweight")

IDENTIFIERS = _words(
    "id uuid guid key index unnamed ssn uli serialno serial iban passport account ref reference "
    "number no nr num nummer numero kundennummer personalnummer dni matricule"
)
PERSONAL = _words(
    "name surname firstname lastname fullname forename username email mail phone telephone mobile "
    "address street ssn vorname nachname adresse anschrift strasse telefon nom prenom courriel "
    "nombre apellido apellidos direccion correo telefono recruiter interviewer reviewer "
    "underwriter officer manager by"
)
# By themselves, as the name of a column of text.
PEOPLE = _words(
    "applicant candidate borrower customer client employee patient person student kunde"
)
SALUTATIONS = _words("salutation honorific anrede civilite")
# Their names are no one's.
THINGS = _words(
    "product department dept job position company branch state county city school status "
    "university country region program programme course role agency type purpose"
)


def words_of(name: str) -> frozenset[str]:
    """With the whole name as one more word where it has digits inside, as RAC1P has."""
    words = name_words(name)
    whole = "".join(words)
    if any(whole in known for known in (*ATTRIBUTES.values(), WEIGHTS)):
        return frozenset([whole])
    return frozenset(word for word in words if not word.isdigit())
