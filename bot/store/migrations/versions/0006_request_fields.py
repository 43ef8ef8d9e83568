"""In waiting updates, `text` and `reference` give way to a field for each of their meanings."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    db, inbox = op.get_bind(), sa.table("inbox", sa.column("id"), sa.column("request"))
    for id_, stored in db.execute(sa.select(inbox.c.id, inbox.c.request)).all():
        request = json.dumps(_with_own_fields(json.loads(stored)))
        db.execute(inbox.update().where(inbox.c.id == id_).values(request=request))


def _with_own_fields(request: dict[str, Any]) -> dict[str, Any]:
    text, reference = request.pop("text"), request.pop("reference")
    match request["kind"]:
        case "tap":
            return request | {"action": text, "query_id": reference}
        case "vote":
            return request | {"vote": {"poll_id": reference, "option": int(text)}}
        case "migration":
            return request | {"new_chat_id": int(text)}
        case "refusal":
            return request | {"refusal": text}
    return request | {"text": text, "album_id": reference}
