"""Users of the fake Telegram. In groups, privacy mode decides what the bot receives."""

from dataclasses import dataclass, replace

from tests.support.fake_telegram import ME, FakeTelegram, Said

AT = f"@{ME['username']}"
ANONYMOUS_ADMIN = 1087968824


@dataclass(frozen=True)
class Person:
    telegram: FakeTelegram
    id: int
    language: str | None = "en"
    group: int | None = None
    topic: int | None = None
    has_privacy_mode: bool = True
    name: str | None = None
    handle: str | None = None

    @property
    def chat_id(self):
        return self.group or self.id

    @property
    def user(self):
        user = {"id": self.id, "is_bot": False, "first_name": self.name or f"Member {self.id}"}
        user |= {"username": self.handle} if self.handle else {}
        return user | ({"language_code": self.language} if self.language else {})

    @property
    def heard(self):
        return self.telegram.chats[self.chat_id]

    def within(self, group, **changes):
        return replace(self, group=group, **changes)

    def post(self, text=None, file=None, reply_to=None, **extra):
        """Send without waiting. `file` is a name and its bytes."""
        chat = {"id": self.chat_id, "type": "supergroup" if self.group else "private"}
        message = {
            "message_id": next(self.telegram.ids),
            "date": 1,
            "chat": chat,
            "from": self.user,
        }
        if text is not None:
            message["caption" if file or extra.keys() & {"photo", "voice"} else "text"] = text
        if file:
            file_id = f"file{message['message_id']}"
            self.telegram.files[file_id] = file[1]
            about = {"file_name": file[0], "file_size": len(file[1])}
            message["document"] = {"file_id": file_id, "file_unique_id": file_id, **about}
        if self.topic:
            opening = {"message_id": self.topic, "date": 1, "chat": chat, "from": ME}
            opening["forum_topic_created"] = {"name": "Coding", "icon_color": 0}
            message |= {"message_thread_id": self.topic, "is_topic_message": True}
            message["reply_to_message"] = opening
        if reply_to:
            is_ours = isinstance(reply_to, Said)
            message["reply_to_message"] = (
                self.telegram.message_of(reply_to) if is_ours else reply_to
            )
        if self.id == ANONYMOUS_ADMIN:
            message["sender_chat"] = chat
        message |= extra
        self.telegram.senders[message["message_id"]] = self.id
        is_command = (text or "").startswith("/") and AT in text.split()[0]
        if not self.group:
            self.telegram.opened.add(self.id)
        if not (self.group and self.has_privacy_mode) or is_command or isinstance(reply_to, Said):
            self.telegram.push(message=message)
        return message

    def press(self, said, label=None, data=None):
        """Tap without waiting; returns the tap's id."""
        tap = {"id": str(next(self.telegram.ids)), "from": self.user, "chat_instance": "1"}
        tap["data"] = data or said.buttons[label]["callback_data"]
        self.telegram.push(callback_query=tap | {"message": self.telegram.message_of(said)})
        return tap["id"]

    def vote(self, poll, option):
        answer = {"poll_id": str(poll.id), "user": self.user, "option_ids": [option]}
        self.telegram.push(poll_answer=answer | {"option_persistent_ids": [str(option)]})

    async def after(self, act):
        """The first message that the bot sends or edits in this chat after `act`."""
        events = self.telegram.events[self.chat_id]
        seen = len(events)
        act()
        await self.telegram.until(lambda: len(events) > seen)
        return events[seen]

    async def say(self, text=None, **more):
        return await self.after(lambda: self.post(text, **more))

    async def tap(self, said, *labels):
        for label in labels:
            said = await self.after(lambda said=said, label=label: self.press(said, label))
        return said

    async def tap_for_answer(self, said, label=None, data=None):
        """The notice or link that only the one who tapped gets."""
        tap = self.press(said, label, data)
        return await self.telegram.until(lambda: self.telegram.tap_answers.get(tap))

    async def edit(self, message, text):
        edited = message | {"text": text, "edit_date": 2}
        return await self.after(lambda: self.telegram.push(edited_message=edited))

    async def inline(self, query):
        asked = {
            "id": str(next(self.telegram.ids)),
            "from": self.user,
            "query": query,
            "offset": "",
        }
        self.telegram.push(inline_query=asked)
        return await self.telegram.until(lambda: self.telegram.inline_answers.get(asked["id"]))
