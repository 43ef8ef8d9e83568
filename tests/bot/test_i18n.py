"""The catalogs, and numbers by locale."""

import ast
import random
import re
from decimal import Decimal
from string import Formatter

import pytest
from babel.numbers import format_decimal

from bot.i18n import voice
from bot.preferences import LANGUAGES, language_of
from tests.support.catalogs import ROOT, read, template

MESSAGES = {message.id for message in template() if message.id}


def placeholders(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field is not None}


def test_no_message_hides_from_extraction_in_an_f_string():
    nodes = (
        node
        for path in (ROOT / "bot").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    )
    calls = [
        node
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("t", "turn.t")
    ]
    assert {
        call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)
    } <= MESSAGES


def test_the_template_is_current():
    assert {message.id for message in read("messages.pot") if message.id} == MESSAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_is_missing_stale_fuzzy_or_wrongly_filled(language):
    catalog = read(f"{language}.po")
    messages = [message for message in catalog if message.id]
    assert {message.id for message in messages} == MESSAGES and not catalog.obsolete
    assert language == "en" or "model-made" in catalog.header_comment
    for message in messages:
        source = message.id[1] if message.pluralizable else message.id
        forms = message.string if message.pluralizable else [message.string]
        assert not message.fuzzy and all(forms), source
        is_sentence = len(re.findall(r"(?<!\S)[a-z]{2,}\b", source)) > 2
        assert language == "en" or not is_sentence or source not in forms, source
        assert language != "en" or message.string == message.id  # so English needs no look-up
        assert [placeholders(form) for form in forms] == [placeholders(source)] * len(forms), source


@pytest.mark.parametrize(
    ("tag", "language"),
    [
        ("pt-br", "pt_BR"),
        ("pt", "pt_PT"),
        ("pt-AO", "pt_PT"),
        ("de-at", "de"),
        ("ja", "en"),
        (None, "en"),
    ],
)
def test_language_tags(tag, language):
    assert language_of(tag) == language


def test_numbers_follow_the_locale():
    english, french, russian = voice("en"), voice("fr"), voice("ru")
    assert [english.number(0.125, 2), english.number(-0.0001, 3), english.apa(-0.4)] == [
        "0.13",
        "0.000",
        "-.40",
    ]
    assert [french.number(1234.5, 1), french.percent(0.85, 2), french.apa(0.4)] == [
        "1\u202f234,5",
        "85,00\xa0%",
        "0,40",
    ]
    counted = [russian.plural("{count} item", "{count} items", n) for n in (21, 3, 11)]
    assert counted == ["21 объект", "3 объекта", "11 объектов"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_numbers_are_written_as_babel_writes_them(language):
    chance = random.Random(0)
    for _ in range(200):
        digits, places = chance.choice([1, 2, 3, 5, 6, 7, 12]), chance.randrange(4)
        whole = chance.choice([-1, 1]) * chance.randrange(10 ** (digits - 1), 10**digits)
        exact = whole + Decimal(chance.randrange(10**places)).scaleb(-places) * (whole > 0)
        expected = format_decimal(exact, f"#,##0.{'0' * places}".rstrip("."), language)
        assert voice(language).number(float(exact), places) == expected
