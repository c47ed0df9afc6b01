"""One chat for all of a gathering's members, with the limits of a table's."""

from django.db import transaction

from accounts.models import User
from gatherings.models import TOPIC, Member
from plumbing.refusal import Refusal
from tables import chat
from tables.models import ChatLine
from tables.web.serializers import Json


@transaction.atomic
def say(gathering_id: str, user_id: int, text: str) -> Json:
    # Locked, so that one person's lines are counted in turn.
    if not Member.objects.staying().select_for_update(no_key=True).filter(gathering=gathering_id, user=user_id):
        raise Refusal("not_seated", why="not_a_member")
    return chat.keep(ChatLine(topic=TOPIC + gathering_id, author_id=user_id, text=text))


def history(gathering_id: str, reader: int | None = None) -> Json:
    return chat.latest(ChatLine.objects.filter(topic=TOPIC + gathering_id), reader)


def report(user: User, gathering_id: str, line_id: int) -> None:
    if not Member.objects.filter(gathering=gathering_id, user=user).exists():
        raise Refusal("not_seated", why="not_a_member")
    chat.report_among(ChatLine.objects.filter(topic=TOPIC + gathering_id), user, line_id)
