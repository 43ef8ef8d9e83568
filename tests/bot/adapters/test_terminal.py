"""The `kappa-bot` command, as a process."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.adapters import terminal
from bot.conversation import calculate
from bot.workers import Workers
from tests.support.asking import as_csv, study


@pytest.fixture
def command(tmp_path, sqlite):
    def run(*arguments, typed=""):
        environment = os.environ | {
            "DATABASE_URL": sqlite,
            "TELEGRAM_BOT_TOKEN": "",
            "LC_ALL": "C.UTF-8",
        }
        return subprocess.run(
            [sys.executable, "-m", "bot", *arguments],
            input=typed, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment,
        )  # fmt: skip

    return run


def test_ask_gives_a_result_in_any_language(command):
    done = command("ask", "--lang", "fr", "40 10 5 45")
    assert done.returncode == 0 and done.stdout.startswith("κ de Cohen = 0,7000")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-1,2,3,4"], "error"),
        (["--file", "absent.csv"], "error"),
        ([], "error"),
        (["y y\nn n\ny n"], "question"),
    ],
)
def test_ask_json_always_prints_one_object(command, arguments, status):
    done = command("ask", "--json", *arguments)
    assert (done.returncode, json.loads(done.stdout)["status"], done.stderr) == (1, status, "")


async def test_a_card_is_printed_before_its_workbook_is_made(tmp_path, monkeypatch, capsys):
    printed = []

    async def note_what_is_printed(*_):
        printed.append(capsys.readouterr().out)

    monkeypatch.setattr(calculate, "_send_workbook", note_what_is_printed)
    monkeypatch.setattr(terminal, "Workers", lambda size: Workers())  # Forking pytest is unsafe.
    path = tmp_path / "class.csv"
    header = ["key", *(f"student {n}" for n in range(60))]
    path.write_text(as_csv([header, *study(30, 61, ["A", "B", "C"])]))
    await terminal.ask("", [path], "en", as_json=False)
    assert "student 1" in printed[0]


def test_run_needs_a_token(command):
    done = command("run")
    assert done.returncode == 1 and "TELEGRAM_BOT_TOKEN" in done.stderr


def test_without_a_token_the_chat_opens_and_saves_files(command, tmp_path):
    (tmp_path / "my ratings.csv").write_text("Ana,Rui\ny,y\ny,n\nn,n\ny,y\n")
    done = command(
        typed="'my ratings.csv' raters=Rui,Ana\n3\n'my ratings.csv'\n3\n40 10\\\n5 45\n/quiz\n1\n"
    )
    assert "terminal chat" in done.stdout.splitlines()[0]
    assert all(
        words in done.stdout for words in ("1: Rui · 2: Ana", "0.7000", "Each rater's totals")
    )
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [
        "agreement-2.png",
        "agreement.png",
    ]


def test_files_typed_again_start_afresh_unless_another_rater_was_asked_for(command, tmp_path):
    for name, labels in (("ana", "yyynnnyn"), ("rui", "yynnnnyy")):
        rows = "".join(f"i{n},{label}\n" for n, label in enumerate(labels))
        (tmp_path / f"{name}.csv").write_text("id,label\n" + rows)
    typed = "ana.csv rui.csv\nana.csv rui.csv\nana.csv\nana.csv\nrui.csv\n"
    said = command("chat", typed=typed).stdout
    assert (said.count("Cohen's κ = 0.5000"), said.count("only one rater")) == (3, 2)


def test_a_single_question_points_a_dialogue_to_the_chat(command):
    assert "kappa-bot chat" in command("ask", "/new").stdout


def test_the_readme_shows_what_its_examples_give(command):
    root = Path(__file__).parents[3]
    shown = re.findall(r"```\n((?:Cohen|Fleiss)'s κ.*?)```", (root / "README.md").read_text(), re.S)
    answers = [
        command("ask", *words).stdout
        for words in (["40 10 5 45"], ["--file", root / "docs/screening.csv"])
    ]
    for card, answer in zip(shown, answers, strict=True):
        assert all(line in answer for line in card.splitlines() if line[:1] not in "…[")
