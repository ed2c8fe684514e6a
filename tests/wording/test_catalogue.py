"""The shipped sentences, the code that asks for them, and the rules that both keep."""

import ast
from pathlib import Path

import pytest
from markupsafe import Markup

import auditor
from auditor.resources import TEMPLATES
from auditor.schema.notes import Note
from auditor.wording import Catalogue, catalogue
from auditor.wording.files import fields_of

say = catalogue()
PACKAGE = Path(auditor.__file__).parent


def nodes(*folders):
    for path in (path for folder in folders for path in (PACKAGE / folder).rglob("*.py")):
        yield from ast.walk(ast.parse(path.read_text("utf-8")))


def called(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]


def literals(node):
    """The strings that an expression can come to, where it spells them out."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    if isinstance(node, ast.BoolOp):
        return [text for value in node.values for text in literals(value)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def with_sentences(**entries):
    return Catalogue({**say.entries, **entries})


def test_sentences_hold_only_named_arguments_and_named_formats():
    for key, entry in say.entries.items():
        for name, style in fields_of(entry):
            assert name.isidentifier() and (not style or style in say.formats), key


def test_every_sentence_that_the_code_names_exists_and_gets_its_arguments():
    calls = [node for node in nodes(".") if called(node) == "say" and node.args]
    assert len(calls) > 100
    for call in calls:
        given = {keyword.arg for keyword in call.keywords}
        for key in literals(call.args[0]):
            assert say.has(key), key
            needed = {name for name, _ in fields_of(say.entries[key])}
            assert None in given or needed <= given, key


def test_every_reason_code_has_a_sentence():
    codes = set()
    for node in nodes("analyses", "review", "pipeline"):
        if called(node) == "not_assessed" and len(node.args) > 2:
            codes.update(literals(node.args[2]))
        if isinstance(node, ast.keyword) and node.arg in ("reason", "undefined"):
            codes.update(literals(node.value))
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).startswith("reason"):
            codes.update(literals(node.value))
    assert len(codes) > 15
    assert not {code for code in codes if code.isidentifier() and not say.has(f"reasons.{code}")}


def test_no_template_line_needs_scrolling():
    long = [
        f"{path.relative_to(TEMPLATES)}:{number}"
        for path in TEMPLATES.rglob("*.*")
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if len(line) > 100
    ]
    assert long == []


def test_a_missing_argument_is_an_error():
    with pytest.raises(KeyError, match="needs the argument `group`"):
        with_sentences(toy="{group} is behind")("toy")


def test_the_count_chooses_the_plural_form_by_the_languages_rule():
    polish = {
        "language.plural_rule": "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2",
        "language.plural_forms": "one few other",
        "toy": {"one": "osoba", "few": "osoby", "other": "osób"},
    }
    said = [with_sentences(**polish)("toy", count=count) for count in (1, 3, 5, 12, 22)]
    assert said == ["osoba", "osoby", "osób", "osób", "osoby"]


def test_numbers_take_the_languages_marks_and_labels_do_not():
    marks = {"language.decimal_mark": ",", "language.thousands_mark": "."}
    german = with_sentences(**marks, toy="{a:decimal} {b:number}")
    assert german("toy", a=1234.5, b="1.5, or so") == "1.234,50 1.5, or so"


def test_a_label_stays_text_beside_markup():
    toy = with_sentences(toy="{label} & {link}")
    assert toy("toy", label="<i>{link}", link=Markup("<a>")) == "&lt;i&gt;{link} &amp; <a>"
    assert type(toy("toy", label="<i>", link="<a>")) is str


def test_the_first_variant_that_applies_is_chosen():
    toy = with_sentences(**{"t.a.b": "ab", "t.a.default": "a", "t.b": "b", "t.default": "-"})
    assert [toy.variant("t", cases) for cases in (["b", "a"], ["a"], ["b"], [])] == [
        *("ab", "a", "b", "-")
    ]


def test_codes_of_a_later_release_are_shown_as_they_are():
    assert "novel" in say.reason("novel") and "novel" in say.note(Note("novel"))


def test_a_merge_without_listed_spellings_has_no_empty_brackets():
    note = Note("spellings_merged", "area", 2, {"merges": [{"level": "North", "spellings": []}]})
    assert catalogue().note(note).endswith("label: “North”.")
