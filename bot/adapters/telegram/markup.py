"""Replies → Telegram's HTML and keyboards. Every character of text is escaped here."""

from html import escape

from telegram import CopyTextButton, InlineKeyboardButton, InlineKeyboardMarkup

from bot.i18n import clip
from bot.reply import Button, Reply, Style, printable

_TAGS = {Style.TITLE: "b", Style.ASIDE: "i", Style.MONO: "pre", Style.EXAMPLE: "code"}


def to_html(reply: Reply) -> str:
    parts = []
    for space, block in reply.laid_out():
        tag, words = _TAGS.get(block.style), escape(block.text, quote=False)
        parts += [space, f"<{tag}>{words}</{tag}>" if tag else words]
    return "".join(parts)


def to_keyboard(reply: Reply, username: str) -> InlineKeyboardMarkup | None:
    rows = [[_button(button, username) for button in row] for row in reply.buttons if row]
    return InlineKeyboardMarkup(rows) if rows else None


def mention(user_id: int, name: str) -> str:
    return f'<a href="tg://user?id={user_id}">{escape(clip(name) or "…", quote=False)}</a>'


def start_link(username: str, payload: str) -> str:
    return f"https://t.me/{username}?start={payload}"


def _button(button: Button, username: str) -> InlineKeyboardButton:
    label = printable(button.label).strip() or "…"
    if button.copy:
        return InlineKeyboardButton(label, copy_text=CopyTextButton(button.copy))
    if button.start:
        return InlineKeyboardButton(label, url=start_link(username, button.start))
    return InlineKeyboardButton(label, callback_data=button.action)
