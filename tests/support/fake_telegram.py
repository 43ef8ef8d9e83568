"""A strict Bot API server on loopback. What Telegram would refuse, it refuses and records."""

import asyncio
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import cache
from html import escape, unescape
from itertools import count
from pathlib import Path

from aiohttp import web

TOKEN = "123456:TEST-token_for-the-fake-server-only"
ME = {"id": 123456, "is_bot": True, "first_name": "Kappa", "username": "kappa_test_bot"}
SPECIFICATION = Path(__file__).parents[3] / "shared" / "telegram" / "bot-api.json"
JSON_FIELDS = {
    "reply_markup", "reply_parameters", "link_preview_options", "commands", "scope", "results", "button",
    "options", "correct_option_ids", "allowed_updates", "chat_id", "message_id", "user_id",
    "message_thread_id", "offset", "timeout", "cache_time", "is_personal", "is_anonymous",
    "show_alert", "hide_results_until_closes", "open_period", "result", "media",
}  # fmt: skip
SENDING = (
    "sendMessage",
    "sendPhoto",
    "sendDocument",
    "sendPoll",
    "editMessageText",
    "editMessageMedia",
    "sendVoice",
    "sendAudio",
    "sendVideo",
)


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.code, self.description, self.parameters = code, description, parameters


class Violation(Refusal):
    """A call that a correct bot never makes."""

    def __init__(self, description):
        super().__init__(400, f"Bad Request: {description}")


def require(condition, description):
    if not condition:
        raise Violation(description)


@dataclass
class Said:
    """A message of the bot's, as it stands after any edits."""

    id: int
    chat_id: int
    text: str
    call: dict
    edits: int = 0
    at: float = field(default_factory=time.perf_counter)

    @property
    def buttons(self):
        rows = (self.call.get("reply_markup") or {}).get("inline_keyboard", [])
        return {button["text"]: button for row in rows for button in row}

    @property
    def file(self):
        return self.call.get("document") or self.call.get("photo")

    @property
    def shows_its_key_to_voters(self):
        return not self.call.get("hide_results_until_closes")

    @property
    def replies_to(self):
        return self.call.get("reply_parameters", {}).get("message_id")


def plain_text(html, limit):
    open_tags = []
    for closing, tag in re.findall(r"<(/?)([^>]*)>?", html):
        tag = re.sub(r'^a href="tg://user\?id=\d+"$', "a", tag)
        require(
            tag in ("a", "b", "i", "code", "pre"), "can't parse entities: unsupported start tag"
        )
        if not closing:
            open_tags.append(tag)
        else:
            require(open_tags and open_tags.pop() == tag, "can't parse entities: unmatched end tag")
    require(not open_tags, "can't parse entities: can't find end tag")
    require(not re.search(r"&(?!lt;|gt;|amp;|quot;)", html), "can't parse entities: bare ampersand")
    require(html.count("</") <= 100 and len(html.encode()) <= 32768, "text is too long")
    text = unescape(re.sub(r"<[^>]*>", "", html))
    require(len(text) <= limit, "message is too long")
    return text


def check_keyboard(markup):
    rows = (markup or {}).get("inline_keyboard", [])
    require(sum(map(len, rows)) <= 100 and all(len(row) <= 8 for row in rows), "too many buttons")
    if len(json.dumps(rows, ensure_ascii=False).encode()) > 7000:
        raise Refusal(400, "Bad Request: reply markup is too long")
    for button in (button for row in rows for button in row):
        require(button["text"].strip() and len(button) == 2, "can't parse inline keyboard button")
        require(1 <= len(button.get("callback_data", "x").encode()) <= 64, "BUTTON_DATA_INVALID")
        require(len(button.get("copy_text", {}).get("text", "")) <= 256, "BUTTON_COPY_TEXT_INVALID")
        if "url" in button:
            check_link(button["url"])


def check_link(url):
    require(
        re.fullmatch(rf"https://t\.me/{ME['username']}\?start=[\w-]{{1,64}}", url), "URL_INVALID"
    )


@cache
def specification():
    return json.loads(SPECIFICATION.read_text()) if SPECIFICATION.exists() else None


def conforms(value, types):
    """Whether a value is of any of the specification's types."""
    simple = {"Integer": int, "String": str, "Boolean": bool, "Float": float, "InputFile": tuple}
    for name in types:
        if name in simple:
            fits = isinstance(value, simple[name])
        elif name.startswith("Array of "):
            fits = isinstance(value, list) and all(conforms(entry, [name[9:]]) for entry in value)
        else:
            described = specification()["types"][name]
            subtypes = described.get("subtypes")
            fits = conforms(value, subtypes) if subtypes else has_fields(value, described)
        if fits:
            return True
    return False


def has_fields(value, described):
    fields = {each["name"]: each for each in described.get("fields", [])}
    required = {name for name, each in fields.items() if each["required"]}
    return (
        isinstance(value, dict)
        and required <= value.keys() <= fields.keys()
        and all(conforms(entry, fields[name]["types"]) for name, entry in value.items())
    )


class FakeTelegram:
    def __init__(self, latency=0.0, group_seconds=60):
        self.latency, self.group_seconds = latency, group_seconds
        self.token = TOKEN
        self.updates, self.calls, self.violations = deque(), [], []
        self.chats = defaultdict(list)  # the bot's messages
        self.events = defaultdict(list)  # the same, once for each sending or edit
        self.files, self.tap_answers, self.inline_answers = {}, {}, {}
        self.admins, self.opened, self.blocked, self.migrated = set(), set(), set(), {}
        self.fault = lambda method, call: None  # may raise a Refusal or ConnectionError
        self.webhook, self.webhook_error, self.me = None, None, ME
        self.hides_members, self.serves_files, self.local_folder = False, True, None
        self.senders = {}  # of the users' messages
        self.ids = count(1)
        self._update_ids = count(1)
        self._group_sends = defaultdict(deque)
        self._changed = asyncio.Event()
        self._poller = None

    async def __aenter__(self):
        app = web.Application(client_max_size=50 << 20)
        app.router.add_post("/bot{token}/{method}", self._call)
        app.router.add_get("/file/bot{token}/{path:.*}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def push(self, **update):
        self.updates.append({"update_id": next(self._update_ids), **update})
        self._notify()

    async def until(self, condition, seconds=30):
        async with asyncio.timeout(seconds):
            while not (found := condition()):
                await self._changed.wait()
        return found

    def called(self, method):
        return [call for name, call in self.calls if name == method]

    def _notify(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def _download(self, request):
        await asyncio.sleep(self.latency)
        content = self.files.get(request.match_info["path"].removeprefix("documents/"))
        content = content if self.serves_files else None
        return web.Response(body=content, status=404 if content is None else 200)

    async def _call(self, request):
        method, call = request.match_info["method"], {}
        for name, value in (await request.post()).items():
            if isinstance(value, web.FileField):
                with value.file:
                    call[name] = value.filename, value.file.read()
            else:
                call[name] = json.loads(value) if name in JSON_FIELDS else value
        await asyncio.sleep(self.latency / 2)
        try:
            if request.match_info["token"] != self.token:
                raise Refusal(401, "Unauthorized")
            self.fault(method, call)
            if spec := specification():
                require(
                    has_fields(call, spec["methods"][method]), f"{method} breaks the specification"
                )
            if method in SENDING:
                self._admit(call)
            result = (
                await self._poll(**call) if method == "getUpdates" else self._answer(method, call)
            )
            body, status = {"ok": True, "result": result}, 200
        except ConnectionError:
            request.transport.abort()
            return web.Response()
        except Refusal as refusal:
            if isinstance(refusal, Violation):
                self.violations.append((method, refusal.description))
            status = refusal.code
            body = {"ok": False, "error_code": status, "description": refusal.description}
            body |= {"parameters": refusal.parameters} if refusal.parameters else {}
        await asyncio.sleep(self.latency / 2)
        return web.json_response(body, status=status)

    async def _poll(self, offset=0, timeout=0, **_):  # noqa: ASYNC109
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        while self.updates and self.updates[0]["update_id"] < offset:
            self.updates.popleft()
        self._poller = this = object()
        self.calls.append(("getUpdates", {"offset": offset}))
        self._notify()
        try:
            await self.until(lambda: self.updates or self._poller is not this, timeout)
        except TimeoutError:
            return []
        if self._poller is not this:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return [update for update, _ in zip(self.updates, range(100), strict=False)]

    def _admit(self, call):
        chat_id = call["chat_id"]
        check_keyboard(call.get("reply_markup"))
        if chat_id in self.migrated:
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, upgraded, migrate_to_chat_id=self.migrated[chat_id])
        if chat_id in self.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if chat_id > 0 and chat_id not in self.opened:
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        if chat_id < 0:
            sends, now = self._group_sends[chat_id], time.monotonic()
            while sends and sends[0] < now - self.group_seconds:
                sends.popleft()
            if len(sends) >= 20:
                wait = int(sends[0] + self.group_seconds - now) + 1
                raise Refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
            sends.append(now)

    def _answer(self, method, call):
        handler = getattr(self, f"_{method}", None)
        require(handler, "method not found")
        result = handler(call)
        self.calls.append((method, call))
        self._notify()
        return True if result is None else result

    def _getMe(self, _):
        return self.me

    def _deleteWebhook(self, _):
        self.webhook = None

    def _getWebhookInfo(self, _):
        url = (self.webhook or {}).get("url", "")
        info = {"url": url, "has_custom_certificate": False, "pending_update_count": 0}
        if self.webhook_error:
            info |= {"last_error_message": self.webhook_error, "last_error_date": int(time.time())}
            info["pending_update_count"] = 3
        return info

    def _setWebhook(self, call):
        require(re.fullmatch(r"[\w-]{1,256}", call["secret_token"]), "secret token is invalid")
        self.webhook = call

    def _setMyCommands(self, call):
        require(re.fullmatch("([a-z]{2})?", call.get("language_code", "")), "invalid language code")
        for each in call["commands"]:
            require(re.fullmatch("[a-z0-9_]{1,32}", each["command"]), "BOT_COMMAND_INVALID")
            require(1 <= len(each["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")

    def _setMyDescription(self, call):
        require(len(call["description"]) <= 512, "BOT_DESC_INVALID")

    def _setMyShortDescription(self, call):
        require(len(call["short_description"]) <= 120, "BOT_SHARETEXT_INVALID")

    def _sendChatAction(self, call):
        require(call["action"] == "typing", "wrong parameter action in request")

    def _sendMessage(self, call):
        text = plain_text(
            call["text"] if "parse_mode" in call else escape(call["text"], False), 4096
        )
        require(text.strip(), "message text is empty")
        return self._post(call, text)

    def _sendDocument(self, call):
        require(0 < len(call["document"][1]) <= 50 << 20, "file must be non-empty")
        return self._post(call, plain_text(call.get("caption", ""), 1024))

    def _sendVoice(self, call):
        return self._post(call, plain_text(call.get("caption", ""), 1024))

    _sendAudio = _sendVideo = _sendVoice

    def _editMessageMedia(self, call):
        said, media = self._find(call), call["media"]
        if "voice" in said.call:
            raise Refusal(400, "Bad Request: message media can't be edited")
        said.text, said.edits = plain_text(media.get("caption", ""), 1024), said.edits + 1
        said.call = {media["type"]: media["media"], "reply_markup": call.get("reply_markup")}
        self.events[said.chat_id].append(said)
        return self.message_of(said)

    def _sendPhoto(self, call):
        if isinstance(call["photo"], str):  # a file id
            return self._sendVoice(call)
        png = call["photo"][1]
        width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
        require(png.startswith(b"\x89PNG") and len(png) <= 10 << 20, "IMAGE_PROCESS_FAILED")
        is_sane = width + height <= 10000 and 1 / 20 <= width / height <= 20
        require(is_sane, "PHOTO_INVALID_DIMENSIONS")
        return self._post(call, plain_text(call.get("caption", ""), 1024))

    def _sendPoll(self, call):
        options = [option["text"] for option in call["options"]]
        require(
            len(call["question"]) <= 300 and len(call.get("explanation", "")) <= 200,
            "poll is too long",
        )
        require(
            1 <= len(options) <= 12 and max(map(len, options)) <= 100, "poll options are invalid"
        )
        message = self._post(call, call["question"])
        return message | {"poll": self._poll_of(message["message_id"], call)}

    def _stopPoll(self, call):
        return self._poll_of(call["message_id"], self._find(call).call)

    def _editMessageText(self, call):
        said, text = self._find(call), plain_text(call["text"], 4096)
        if "text" not in said.call:
            raise Refusal(400, "Bad Request: there is no text in the message to edit")
        if (said.text, said.call.get("reply_markup")) == (text, call.get("reply_markup")):
            raise Refusal(400, "Bad Request: message is not modified")
        said.text, said.edits = text, said.edits + 1
        said.call = said.call | {"reply_markup": None} | call
        self.events[said.chat_id].append(said)
        return self.message_of(said)

    def _answerCallbackQuery(self, call):
        if call["callback_query_id"] in self.tap_answers:
            raise Refusal(400, "Bad Request: query is too old and response timeout expired")
        require(len(call.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        if "url" in call:
            check_link(call["url"])
        self.tap_answers[call["callback_query_id"]] = call

    def _answerInlineQuery(self, call):
        require(len(call["results"]) <= 50, "too many results")
        for result in call["results"]:
            result["plain"] = plain_text(result["input_message_content"]["message_text"], 4096)
        self.inline_answers[call["inline_query_id"]] = call

    def _answerGuestQuery(self, call):
        self.inline_answers[call["guest_query_id"]] = plain_text(
            call["result"]["input_message_content"]["message_text"], 4096
        )
        return {"inline_message_id": "1"}

    def _getFile(self, call):
        content = self.files.get(call["file_id"])
        if content is None or len(content) > 20 << 20:
            raise Refusal(
                400, f"Bad Request: {'file is too big' if content else 'invalid file_id'}"
            )
        where = {"file_size": len(content), "file_path": f"documents/{call['file_id']}"}
        if self.local_folder:
            (self.local_folder / call["file_id"]).write_bytes(content)
            where["file_path"] = str(self.local_folder / call["file_id"])
        return {"file_id": call["file_id"], "file_unique_id": call["file_id"], **where}

    def _deleteMessage(self, call):
        self.chats[call["chat_id"]].remove(self._find(call))

    def _getChatAdministrators(self, call):
        admins = (
            {"id": user, "is_bot": False, "first_name": "Admin"}
            for chat, user in self.admins
            if chat == call["chat_id"]
        )
        return [{"status": "creator", "user": user, "is_anonymous": False} for user in admins]

    def _getChatMember(self, call):
        if self.hides_members:
            raise Refusal(400, "Bad Request: CHAT_ADMIN_REQUIRED")
        user = {"id": call["user_id"], "is_bot": False, "first_name": "Member"}
        if (call["chat_id"], call["user_id"]) in self.admins:
            return {"status": "creator", "user": user, "is_anonymous": False}
        return {"status": "member", "user": user}

    def _post(self, call, text):
        said = Said(next(self.ids), call["chat_id"], text, call)
        self.chats[said.chat_id].append(said)
        self.events[said.chat_id].append(said)
        return self.message_of(said)

    def _find(self, call):
        for said in reversed(self.chats[call["chat_id"]]):
            if said.id == call["message_id"]:
                return said
        raise Refusal(400, "Bad Request: message to edit not found")

    def opens_reply_box(self, said, user_id):
        markup = said.call.get("reply_markup") or {}
        is_meant = (
            f'tg://user?id={user_id}"' in said.call["text"]
            or self.senders.get(said.replies_to) == user_id
        )
        return bool(markup.get("force_reply") and (is_meant or not markup.get("selective")))

    def message_of(self, said):
        chat = {"id": said.chat_id, "type": "private" if said.chat_id > 0 else "supergroup"}
        message = {"message_id": said.id, "date": 1, "chat": chat, "from": ME, "text": said.text}
        if thread := said.call.get("message_thread_id"):
            message |= {"message_thread_id": thread, "is_topic_message": True}
        return message

    def _poll_of(self, message_id, call):
        options = [
            {"persistent_id": str(at), "text": option["text"], "voter_count": 0}
            for at, option in enumerate(call["options"])
        ]
        flags = "is_closed is_anonymous allows_multiple_answers allows_revoting members_only"
        poll = {"id": str(message_id), "question": call["question"], "options": options}
        return poll | {"total_voter_count": 0, "type": "quiz"} | dict.fromkeys(flags.split(), False)
