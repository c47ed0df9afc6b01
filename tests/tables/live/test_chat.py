from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Case
from accounts.services import create_guest
from tables import chat, services
from tables.models import ChatLine

FAMILY, KEYCAP, THAI = "👨\u200d👩\u200d👧", "1\ufe0f\u20e3", "น้ำที่"


@pytest.mark.parametrize(
    "text",
    ["\u200b", "\u200d\u200c", "\u2060 \ufeff", "\u3164", "\u2800\u2800", "\u0301", "\ufe0f", "\xad", "\U000e0041"],
)
def test_a_line_that_would_show_nothing_is_empty(text):
    assert chat.tidy(text) == ""


@pytest.mark.parametrize("text", ["Tới rồi, Nguyễn!", FAMILY, KEYCAP, THAI, "❤\ufe0f", "🫩", "?"])
def test_ordinary_lines_are_kept_whole(text):
    assert chat.tidy(text) == text


@pytest.mark.parametrize("between", ["", "\u200d", "\u200b"])
def test_a_stack_of_accents_is_cut_short(between):
    assert chat.tidy("x" + f"\u0489{between}" * 90 + "y").count("\u0489") == chat.MARKS_A_LETTER


@pytest.mark.both_databases
def test_the_history_is_the_latest_50_lines_under_their_authors_names(world, settings):
    settings.TIENLEN_RATE_LIMITS = False
    table_id, [host, leaver] = world.table(2)
    said = [chat.say(table_id, host.pk, str(number)) for number in range(50)] + [chat.say(table_id, leaver.pk, "bye")]
    services.leave(leaver, table_id)
    services.join(create_guest(), table_id)
    assert chat.history(table_id) == {"type": "chat_history", "lines": said[1:]}
    assert (said[-1]["seat"], said[-1]["name"]) == (1, leaver.username)


@pytest.mark.both_databases
def test_a_line_is_kept_for_a_week_and_a_reported_one_stays_in_its_case(world):
    table_id, [author, reader] = world.table(2)
    lines = {text: chat.say(table_id, author.pk, text)["id"] for text in ("old", "reported", "recent")}
    chat.report(reader, table_id, lines["reported"])
    ChatLine.objects.update(at=timezone.now() - timedelta(days=7, minutes=1))
    ChatLine.objects.filter(text="recent").update(at=timezone.now() - timedelta(days=6, hours=23))
    chat.forget_old_lines()
    assert [line["text"] for line in chat.history(table_id)["lines"]] == ["recent"]
    assert [line["text"] for line in Case.objects.get().lines if line["reported"]] == ["reported"]
