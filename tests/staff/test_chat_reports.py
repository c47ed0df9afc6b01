from django.contrib.auth.models import Group

from tables import chat
from tests.support.world import new_player


def test_support_staff_see_a_reported_line_as_text_and_no_other(world, client):
    table_id, [author, reader] = world.table(2)
    chat.report(reader, table_id, chat.say(table_id, author.pk, "<b>rude</b>")["id"])
    chat.say(table_id, author.pk, "something private")
    support = new_player(is_staff=True)
    support.groups.add(Group.objects.get(name="Support"))
    client.force_login(support)
    page = client.get("/admin/accounts/case/").text
    assert all(text in page for text in ("&lt;b&gt;rude&lt;/b&gt;", author.username, reader.username))
    assert "something private" not in page
