import pytest
from babel.messages import Catalog, Message

from translations.catalogues import read, update
from translations.checking import faults
from translations.extracting import in_engine, in_python, in_template

ROUNDS = ("One round", "%(n)d rounds")


@pytest.mark.parametrize(
    ("source", "translated", "fault"),
    [
        ("%(a)s beat %(b)s", "%(b)s perdió con %(a)s", None),
        ("Seat {seat}, 5%%", "5 %%, asiento {seat}", None),
        (ROUNDS, ("Una mano", "%(n)d manos"), None),
        (ROUNDS, ("%(n)d mano", "%(n)d manos"), None),
        ("Draw", "", "untranslated"),
        ("%(a)s won", "Ganó", "placeholders"),
        ("%(a)s won", "Ganó %(a)d", "placeholders"),
        ("%(a)s won", "Ganó %(a)s el 5 %", "placeholders"),
        ("%s of %d", "%d de %s", "placeholders"),
        ("Seat {seat}", "Asiento {asiento}", "placeholders"),
        ("Seat {seat}", "Asiento {seat", "brace"),
        (ROUNDS, ("Una mano", "Manos"), "placeholders"),
        (ROUNDS, ("Una mano", ""), "2 form"),
        (ROUNDS, ("Una mano",), "2 form"),
    ],
)
def test_translation_needs_the_placeholders_and_forms_of_its_source(source, translated, fault):
    catalogue = Catalog("en")
    catalogue.add(source, translated)
    assert [fault in one for one in faults(catalogue, [Message(source)])] == ([True] if fault else [])


def test_missing_and_fuzzy_entries_are_faults():
    catalogue = Catalog("en")
    catalogue.add("Play", "Jugar", flags=["fuzzy"])
    fuzzy, missing = faults(catalogue, [Message("Play"), Message("Play", context="replay")])
    assert "fuzzy" in fuzzy
    assert "missing" in missing


def test_update_keeps_translations_drops_the_obsolete_and_changes_nothing_the_second_time(tmp_path):
    path = tmp_path / "django.po"
    header = 'msgid ""\nmsgstr "Language: bn\\nPlural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
    path.write_text(f'{header}# Checked.\nmsgid "Tie"\nmsgstr "সমতা"\n\nmsgid "Gone"\nmsgstr "নেই"\n')
    entries = [Message("Tie", locations=[("a.py", 7)]), Message(ROUNDS, ("", ""))]
    update(path, entries)
    once = path.read_text()
    update(path, entries)
    assert path.read_text() == once
    assert once.startswith(f"{header}# Checked.\n#: a.py\n")
    assert "Gone" not in once
    assert read(path)["Tie"].string == "সমতা"


def test_strings_are_found_in_python_templates_and_the_engine():
    python = 'gettext_noop("A")\npgettext_lazy("bot", "B")\nngettext("C", "Cs", n)'
    assert [one[:2] for one in in_python(python)] == [("A", None), ("B", "bot"), (("C", "Cs"), None)]
    page = """<p>it's\n    {% translate "A" context "x" %}\n  {% blocktranslate %}{{ n }}% B{% endblocktranslate %}"""
    assert [one[:2] for one in in_template(page)] == [("A", "x"), ("%(n)s%% B", None)]
    engine = 'code, sentence = "c", "A {n}"\nNotice(code, sentence)\nRefusal("c", "B", n=Words("C"))'
    assert [one.text for one in in_engine(engine)] == ["A {n}", "B", "C"]


def test_engine_sentence_that_is_built_from_pieces_is_refused():
    with pytest.raises(ValueError, match="whole"):
        list(in_engine('Refusal("c", f"Seat {seat}")'))
