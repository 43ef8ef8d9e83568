"""Whole conversations with one user, through the fake Bot API."""

import asyncio
import textwrap
from dataclasses import replace

import pytest

from bot.pipeline import Job, answer, inputs
from bot.reading import LocalFile
from tests.support.asking import as_csv, plain_kappa, sheets_of, study
from tests.support.people import AT, Person
from tests.support.running import running, settled

RATINGS = study(30, 2, ["Include", "Exclude", "Maybe"])
FILE = (
    "screening.csv",
    as_csv([["id", "Ana", "Rui"], *([n, *row] for n, row in enumerate(RATINGS, 1))]).encode(),
)


def shown(value):
    return f"κ = {value:.4f}"


async def test_a_newcomer_gets_a_result_in_one_tap(ana):
    card = await ana.tap(await ana.say("/start"), "Show an example")
    assert card.text.startswith("Cohen's κ = 0.7000")


async def test_a_card_quotes_its_message_and_its_views_share_one_message_beside_it(ana):
    message = ana.post("40 10 5 45")
    [card] = await ana.telegram.until(lambda: ana.heard)
    assert card.replies_to == message["message_id"]
    view = await ana.tap(card, "Details")
    assert "Scott's π = 0.699" in view.text
    assert (await ana.tap(view, "‹ Back")).text == card.text
    report = await ana.tap(card, "Report")
    assert report.buttons["Copy the line"]["copy_text"]["text"].startswith("κ = .70, 95% CI [.5")
    assert "pₒ = (40 + 45) / 100 = 0.8500" in (await ana.tap(card, "Steps")).text
    assert ana.heard == [card, view] and card.edits == 0


async def test_a_file_gives_a_card_a_chart_and_the_items_in_dispute(ana):
    card = await ana.say(file=FILE)
    assert shown(plain_kappa(RATINGS)) in card.text
    assert (await ana.tap(card, "Chart")).file[0] == "agreement.png"
    rows = sheets_of((await ana.tap(card, "Disagreements")).file[1])["Disagreements"]
    assert rows[0] == ["id", "Ana", "Rui", "Note", "Consensus"]
    disputed = [
        [str(n), *row, "disagreement", ""] for n, row in enumerate(RATINGS, 1) if row[0] != row[1]
    ]
    assert rows[1:] == disputed
    summary = sheets_of((await ana.tap(card, "Export")).file[1])["Summary"]
    assert summary[1][summary[0].index("Value")] == pytest.approx(plain_kappa(RATINGS))


async def test_buttons_work_after_a_restart(telegram, sqlite):
    ana = Person(telegram, 1)
    async with running(telegram, sqlite):
        card = await ana.say(file=FILE)
    async with running(telegram, sqlite):
        assert "Each category" in (await ana.tap(card, "Details")).text


@pytest.mark.parametrize(
    "data",
    ["x", "v|AAAAAAAAAAAAAAAA|card|", "c|AAAAAAAAAAAAAAAA|7", "r|AAAAAAAAAAAAAAAA|-1|", "v|||"],
)
async def test_a_forged_button_only_asks_for_the_data_again(ana, data):
    card = await ana.say("40 10 5 45")
    assert "expired" in (await ana.after(lambda: ana.press(card, data=data))).text


async def test_a_button_from_another_chat_shows_nothing(ana):
    data = (await ana.say("40 10 5 45")).buttons["Details"]["callback_data"]
    stranger = Person(ana.telegram, 2)
    own = await stranger.say("/help")
    assert "expired" in (await stranger.after(lambda: stranger.press(own, data=data))).text


async def test_a_tap_on_a_kept_study_needs_no_file(ana, app):
    card = await ana.say(file=FILE)
    ana.telegram.files.clear()
    app.services.downloads.clear()
    details = await ana.tap(card, "Details")
    assert f"κ = {plain_kappa(RATINGS):.3f}" in details.text
    back = await ana.tap(details, "‹ Back")
    assert (back.text, list(back.buttons)) == (card.text, list(card.buttons))


async def test_a_file_that_telegram_no_longer_has_is_asked_for_again(ana, app):
    card = await ana.say(file=FILE)
    ana.telegram.files.clear()
    app.services.downloads.clear()
    app.services.workers.forget(None)
    assert "send it again" in (await ana.tap(card, "Details")).text


async def test_editing_a_message_updates_its_card(ana):
    message = ana.post("40 10 5")
    [card] = await ana.telegram.until(lambda: ana.heard)
    assert await ana.edit(message, "20 5 10 15") is card
    assert shown(0.4) in card.text


async def test_a_question_is_answered_without_another_upload(ana):
    question = await ana.say(file=("t.csv", b"3,1,1\n2,3,2\n1,1,3\n"))
    assert shown((17 * 9 - 95) / (17**2 - 95)) in (await ana.tap(question, "Yes, go on")).text


async def test_categories_can_be_merged_renamed_and_marked_missing(ana):
    card = await ana.tap(
        await ana.say(file=FILE),
        "Change the reading",
        "Categories",
        "Merge categories",
        "Maybe",
        "Include",
    )
    merged = [[label.replace("Maybe", "Include") for label in row] for row in RATINGS]
    assert shown(plain_kappa(merged)) in card.text
    await ana.tap(card, "Change the reading", "Categories", "Rename a category", "Include")
    renamed = await ana.say("Keep")
    assert "Keep" in renamed.text and shown(plain_kappa(merged)) in renamed.text
    card = await ana.tap(
        await ana.say(file=FILE), "Change the reading", "Categories", "Mark as missing", "Maybe"
    )
    assert shown(plain_kappa([row for row in RATINGS if "Maybe" not in row])) in card.text


async def test_the_order_and_the_raters_are_picked_by_buttons(ana):
    question = await ana.say("level=ordinal\nA: x z q x z\nB: z x q x q\nC: x x x q q")
    card = await ana.tap(question, "Set the order", "x", "z")
    assert "x, z, q" in card.text
    card = await ana.tap(card, "Change the reading", "Raters", "✓ C", "Done")
    assert "Left out: C." in card.text and "weighted κ" in card.text
    assert "Linear weighted κ = 0.348" in (await ana.tap(card, "Details")).text


async def test_options_in_reply_to_a_card_change_it(ana):
    card = await ana.say(file=FILE)
    assert "weighted" in (await ana.say('order="Exclude,Maybe,Include"', reply_to=card)).text


def rater_file(at):
    rows = [[f"P{n}", row[at]] for n, row in enumerate(RATINGS)]
    return f"rater{at}.csv", as_csv([["id", "decision"], *rows[:: 1 if at else -1]]).encode()


async def test_files_sent_together_get_one_card(ana, app):
    ana.post(file=rater_file(0), media_group_id="album")
    await asyncio.sleep(0.3)
    card = await ana.say(file=rater_file(1), media_group_id="album")
    await settled(app)
    assert ana.heard == [card] and shown(plain_kappa(RATINGS)) in card.text


async def test_a_second_file_can_reply_to_the_first_or_to_the_bot(ana):
    first = ana.post(file=rater_file(0))
    [request] = await ana.telegram.until(lambda: ana.heard)
    assert "only one rater" in request.text
    for earlier in (first, request):
        assert (
            shown(plain_kappa(RATINGS))
            in (await ana.say(file=rater_file(1), reply_to=earlier)).text
        )


async def test_a_paste_cut_in_two_gets_one_message_and_no_result(ana, app):
    ana.post("A: " + "y n " * 350 + "\nB: " + "y y " * 350)
    ana.post("C: " + "n n " * 350)
    await settled(app)
    assert ["cut it in two" in said.text for said in ana.heard] == [True]


async def test_a_photo_and_an_oversized_file_are_refused_without_a_download(ana):
    photo = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
    assert "cannot read photos" in (await ana.say(photo=photo)).text
    huge = {"file_id": "h", "file_unique_id": "h", "file_size": 21 << 20}
    assert "20 MB" in (await ana.say(document=huge)).text
    assert not ana.telegram.called("getFile")


async def test_markup_in_labels_stays_text(ana):
    card = await ana.say("<b>: <i> &amp <i>\nR&D: <i> &amp &amp")
    assert "1: <b> · 2: R&D" in card.text and "&amp" in card.text


async def test_settings_change_the_report(telegram, app):
    giulia = Person(telegram, 5, "en")
    menu = await giulia.tap(
        await giulia.say("/settings"), "Interval method", "Cohen's large-sample"
    )
    await giulia.tap(menu, "Language", "Italiano")
    card = await giulia.say("20 5 10 15")
    report = await giulia.tap(card, list(card.buttons)[1])
    assert "κ = 0,40, IC al 95% [0,15; 0,65], N = 50" in report.text


async def test_new_builds_a_table_by_questions(ana):
    await ana.say("/new")
    assert "both raters call “sick”" in (await ana.say("sick, well")).text
    assert "whole number" in (await ana.say("forty")).text
    for count in ("40", "10", "5"):
        await ana.say(count)
    card = await ana.say("45")
    assert shown(0.7) in card.text and "sick     40    10" in card.text


async def test_plan_by_buttons_and_by_figures(ana):
    plan = await ana.tap(
        await ana.say("/plan"), "A test against a lower kappa", "0.60", "0.40", "30%", "2"
    )
    assert plan.text.startswith("191 items")  # kappaSize's PowerBinary
    assert (await ana.say("/plan kappa=0.8 width=0.2")).text.startswith("196 items")
    assert (await ana.say("/plan kappa=.7 null=.4 yes1=.4 yes2=.5")).text.startswith("62 items")
    assert "No study" in (await ana.say("/plan kappa=.9 null=.4 yes1=.1 yes2=.5")).text


async def test_compare(ana):
    compared = (await ana.say("/compare 40 10 5 45 vs 20 5 10 15")).text
    assert "fell by 0.30" in compared and "different items" in compared
    assert "two tables" in (await ana.say("/compare 40 10 5 45")).text


async def test_inline_mode_answers_in_the_askers_language_and_stores_nothing(telegram, app, stored):
    answer = await Person(telegram, 7, "fr").inline("40 10 5 45")
    card, line = (result["plain"] for result in answer["results"])
    assert "0,7000" in card and line.startswith("κ = 0,70") and answer["is_personal"]
    assert (await Person(telegram, 7).inline("40 10"))["results"] == []
    assert await stored(app) == ""


async def test_menus_are_published_in_every_slot(telegram, app):
    await telegram.until(lambda: len(telegram.called("setMyShortDescription")) == 8)
    for scope, first in ((None, "new"), ({"type": "all_group_chats"}, "kappa")):
        calls = [call for call in telegram.called("setMyCommands") if call.get("scope") == scope]
        menus = {call.get("language_code"): call["commands"] for call in calls}
        assert set(menus) == {None, "en", "es", "fr", "it", "pt", "de", "ru"}
        assert len({menu[0]["description"] for menu in menus.values()}) == 7
        assert all(menu[0]["command"] == first and len(menu) <= 8 for menu in menus.values())


@pytest.mark.parametrize("language", ["en", "es", "fr", "it", "pt-br", "pt", "de", "ru"])
@pytest.mark.parametrize("group", [None, -5])
async def test_help_fits_a_phone_screen(telegram, app, language, group):
    said = await Person(telegram, 1, language, group).say(f"/help{AT}")
    assert sum(len(textwrap.wrap(line, 40)) or 1 for line in said.text.splitlines()) <= 30


async def test_a_files_contents_are_never_stored_and_forget_erases_the_rest(ana, app, stored):
    card = await ana.tap(
        await ana.say(file=FILE),
        "Change the reading",
        "Categories",
        "Merge categories",
        "Maybe",
        "Include",
    )
    await ana.say("/language en")
    await settled(app)
    kept = await stored(app)
    assert "screening.csv" in kept and not any(word in kept for word in ("Maybe", "Include", "Rui"))
    await ana.say("/forget")
    await settled(app)
    assert await stored(app) == ""
    assert "expired" in (await ana.tap(card, "Details")).text


async def test_an_abandoned_rename_does_not_swallow_the_next_table(ana):
    menu = await ana.say(file=FILE)
    await ana.tap(menu, "Change the reading", "Categories", "Rename a category", "Include")
    await ana.tap(menu, "‹ Back")
    assert shown(0.4) in (await ana.say("20 5 10 15")).text


async def test_an_edited_answer_to_a_question_is_not_silently_ignored(ana):
    await ana.say("/new yes, no")
    answer = ana.post("4")
    await ana.telegram.until(lambda: len(ana.heard) == 2)
    assert "cannot apply an edit" in (await ana.edit(answer, "40")).text


async def test_a_long_message_and_a_short_one_are_both_answered(ana, app):
    ana.post("A: " + "y n " * 300 + "\nB: " + "y n " * 300)
    ana.post("40 10 5 45")
    await settled(app)
    assert [said.text[:18] for said in ana.heard] == ["Cohen's κ = 1.0000", "Cohen's κ = 0.7000"]


def test_a_tap_uses_the_kept_study_only_for_the_same_file_and_options(tmp_path):
    (path := tmp_path / "file").write_bytes(FILE[1])
    files, job = [LocalFile(FILE[0], path)], Job(file_ids=["kept"], recipe_id="r")
    stated = answer(job, files).options
    expected = answer(Job(options=stated, view="details"), files).replies[0].plain()
    path.write_text("a,b\n")
    tap = replace(job, options=stated, view="details")
    assert answer(tap, files).replies[0].plain() == expected
    assert answer(replace(tap, file_ids=["other"]), files).status != "result"
    assert answer(replace(tap, options={**stated, "confidence": "90"}), files).status != "result"


def test_a_caption_that_changes_the_options_parses_its_file_once(tmp_path, monkeypatch):
    parsed, parse = [], inputs.grids_of
    monkeypatch.setattr(inputs, "grids_of", lambda files: parsed.append(files) or parse(files))
    rows = study(30, 3, ["Include", "Exclude"])
    path = tmp_path / "screening.csv"
    path.write_text(as_csv([["Ana", "Rui", "Eva"], *rows]))
    outcome = answer(Job(wish="without Eva"), [LocalFile(path.name, path)])
    assert shown(plain_kappa([row[:2] for row in rows])) in outcome.replies[0].plain()
    assert len(parsed) == 1
