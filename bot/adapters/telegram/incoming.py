"""Telegram's updates → Requests."""

import re
from dataclasses import replace

from telegram import Chat, ChatMember, Message, Update, User

from bot.adapters.telegram import rich_text
from bot.request import FileRef, Kind, Media, Quoted, Request, Vote

# Clients cut a paste at 4096 characters, or at a line end up to half that before it.
SURELY_CUT = 4000
MAYBE_CUT = 2048
_OUT = (ChatMember.LEFT, ChatMember.BANNED)
_MENTION = re.compile(r"\s*/\w+@(\w+)")


def request_of(update: Update, me: User) -> Request | None:
    """None for what needs no answer."""
    if query := update.callback_query:
        request = replace(
            _from(query.from_user), kind=Kind.TAP, action=query.data or "", query_id=query.id
        )
        if (card := query.message) is None:
            return request
        thread = _thread(card) if isinstance(card, Message) and card.is_accessible else None
        return replace(_within(card.chat, request), message_id=card.message_id, thread_id=thread)
    if inline := update.inline_query:
        return replace(
            _from(inline.from_user), kind=Kind.INLINE, text=inline.query, query_id=inline.id
        )
    if (vote := update.poll_answer) and vote.user and vote.option_ids:
        voter = _from(vote.user)
        if vote.voter_chat:
            voter = replace(
                voter, user_id=vote.voter_chat.id, user_name=vote.voter_chat.title or ""
            )
        return replace(voter, kind=Kind.VOTE, vote=Vote(vote.poll_id, vote.option_ids[0]))
    if (change := update.my_chat_member) and change.chat.type in (Chat.GROUP, Chat.SUPERGROUP):
        was_out, is_out = (
            each.status in _OUT for each in (change.old_chat_member, change.new_chat_member)
        )
        joined = replace(_within(change.chat, _from(change.from_user)), kind=Kind.JOINED)
        return joined if was_out and not is_out else None
    if (guest := update.guest_message) and guest.from_user:
        words = re.sub(rf"(?i)@{me.username}\b", "", _text(guest)).strip()
        asked = replace(
            _from(guest.from_user), kind=Kind.GUEST, query_id=guest.guest_query_id or ""
        )
        return replace(
            asked, text=words, files=_files(guest), quoted=_quoted(guest.reply_to_message, me)
        )
    message = update.message or update.edited_message
    if message is None or message.from_user is None or message.is_automatic_forward:
        return None
    return _message(message, message.from_user, me, is_edit=update.message is None)


def _message(message: Message, sender: User, me: User, is_edit: bool) -> Request | None:
    request = _within(message.chat, _from(sender))
    if message.migrate_to_chat_id:
        return replace(request, kind=Kind.MIGRATION, new_chat_id=message.migrate_to_chat_id)
    if message.migrate_from_chat_id:
        moved = replace(request, chat_id=message.migrate_from_chat_id)
        return replace(moved, kind=Kind.MIGRATION, new_chat_id=message.chat.id)
    if message.group_chat_created or me.id in (user.id for user in message.new_chat_members):
        return replace(request, kind=Kind.JOINED)
    text = re.sub(rf"(?i)^@{me.username}\b[,:]?", f"/kappa@{me.username} ", _text(message))
    mention = _MENTION.match(text)
    has_media = bool(
        message.effective_attachment or ("rich_message" in message.api_kwargs and not text)
    )
    has_media &= not (request.is_group and (message.sticker or message.animation))
    is_ours = message.via_bot is not None and message.via_bot.id == me.id
    if (
        is_ours
        or not (text or has_media)
        or (mention and mention[1].lower() != (me.username or "").lower())
    ):
        return None
    return replace(
        request,
        kind=Kind.EDIT if is_edit else Kind.MESSAGE,
        text=text,
        user_id=message.sender_chat.id if message.sender_chat else sender.id,
        thread_id=_thread(message),
        message_id=message.message_id,
        files=_files(message),
        quoted=_quoted(message.reply_to_message, me),
        media=_media(message),
        has_other_media=has_media and not _files(message),
        is_cut=message.text is not None
        and len(text.encode("utf-16-le", "replace")) // 2 >= SURELY_CUT,
        is_addressed=mention is not None,
        album_id=message.media_group_id or "",
    )


def _from(user: User) -> Request:
    name = _storable(user.full_name)
    return Request(
        chat_id=user.id,
        user_id=user.id,
        user_name=name,
        handle=user.username,
        language=user.language_code,
    )


def _within(chat: Chat, request: Request) -> Request:
    return replace(request, chat_id=chat.id, is_group=chat.type != Chat.PRIVATE)


def _thread(message: Message) -> int | None:
    return message.message_thread_id if message.is_topic_message else None


def _text(message: Message) -> str:
    rich = message.api_kwargs.get("rich_message")
    return _storable(rich_text.plain_text(rich) if rich else message.text or message.caption or "")


def _storable(text: str) -> str:
    """Without what JSON allows and databases do not."""
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def _files(message: Message) -> tuple[FileRef, ...]:
    file = message.document
    if (
        file is None
        or message.animation
        or (file.mime_type or "").startswith(("image/", "video/", "audio/"))
    ):
        return ()
    return (FileRef(file.file_id, _storable(file.file_name or "file"), file.file_size or 0),)


def _media(message: Message) -> tuple[Media, ...]:
    is_picture = message.document and not (_files(message) or message.animation)
    kinds = {
        "photo": message.photo[-1] if message.photo else None,
        "video": message.video,
        "audio": message.audio,
        "voice": message.voice,
        "document": message.document if is_picture else None,
    }
    return tuple(
        Media(kind, file.file_id, _text(message), getattr(file, "file_name", None) or "")
        for kind, file in kinds.items()
        if file
    )


def _quoted(message: Message | None, me: User) -> Quoted | None:
    # In a forum topic, every message seems to reply to the topic's opening.
    if message is None or message.forum_topic_created:
        return None
    if message.from_user and message.from_user.id == me.id:
        return Quoted(message.message_id, is_ours=True)
    sender = message.from_user.id if message.from_user else None
    return Quoted(message.message_id, False, _text(message), _files(message), sender)
