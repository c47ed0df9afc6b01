"""The queue of reports, and what staff do about them."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.auth import programs
from accounts.models import Case, User
from accounts.moderation import reports, sanctions
from accounts.services import create_guest, give_nickname
from accounts.social import relations
from players import personal_data
from plumbing.refusal import Refusal
from staff.models import StaffAction
from tables import chat
from tables.models import Rating
from tables.ranking import boards
from tables.storage import store
from tests.support.forms import can_sign_in, sign_in, sign_up, words
from tests.support.site import PASSWORD
from tests.support.world import balance_of, new_player
from tests.tables.web.test_api import post, refusal

pytestmark = pytest.mark.both_databases
QUEUE = "/admin/accounts/case/"
REASON = "<b>Nói tục</b>"
SHOWN = "&lt;b&gt;Nói tục&lt;/b&gt;"


def act(staff, action, player, case=None, **fields):
    query = f"?case={case.pk}" if case else ""
    return staff.post(f"/admin/accounts/user/{player.pk}/{action}/{query}", {"reason": REASON} | fields, follow=True)


def test_three_reports_of_a_line_are_one_item_that_outlasts_its_authors_account(world, manager):
    table_id, [author, *readers] = world.table([new_player("Pest"), *(create_guest() for _ in range(3))])
    chat.say(table_id, readers[0].pk, "before")
    line = chat.say(table_id, author.pk, REASON)["id"]
    for reader in readers * 2:
        chat.report(reader, table_id, line)
        chat.say(table_id, reader.pk, "after")
    personal_data.delete(author)
    case = Case.objects.get()
    assert (case.reports.count(), "Reports waiting 1" in words(manager.get("/admin/"))) == (3, True)
    page = manager.get(f"{QUEUE}{case.pk}/change/").text
    assert all(text in page for text in ("Pest", "before", "after", SHOWN))
    for _ in range(2):
        manager.post(f"{QUEUE}{case.pk}/dismiss/", {"reason": "gone"})
    assert list(StaffAction.objects.values_list("kind", flat=True)) == ["dismiss"]
    assert ["Pest" in manager.get(QUEUE + query).text for query in ("", "?show=closed")] == [False, True]
    reports.forget_closed()
    Case.objects.update(closed_at=timezone.now() - reports.KEPT_FOR)
    assert Case.objects.exists()
    reports.forget_closed()
    assert not Case.objects.exists()


def test_a_name_or_cheating_is_reported_of_a_guest_too_and_only_at_a_table_that_they_sat_at(world, signed_in):
    table_id, [cheat, reporter] = world.table(2)
    client, path = signed_in(reporter), f"players/{cheat.username}/report/"
    for body in [{"kind": " Name"}, {"kind": "cheating", "table": table_id, "note": "signals"}] * 2:
        assert post(client, path, body).status_code == 200
    assert list(Case.objects.order_by("pk").values_list("kind", "place", "reports__note")) == [
        ("name", "", ""),
        ("cheating", table_id, "signals"),
    ]
    assert refusal(post(client, path, {"kind": "cheating", "table": world.table(1)[0]})) == (404, "not_found")
    assert refusal(post(client, f"players/{reporter.username}/report/", {"kind": "name"})) == (409, "not_eligible")


def test_a_mute_closes_its_report_stops_chat_says_why_and_runs_out(world, manager, signed_in):
    table_id, [pest, other] = world.table(2)
    reports.of_player(other, pest, Case.Kind.CHEATING)
    act(manager, "mute", pest, case := Case.objects.get(), hours=1)
    assert "closed already" in act(manager, "mute", pest, case, hours=24).text
    assert (Case.objects.get().outcome, StaffAction.objects.get().reason) == ("mute", REASON)
    with pytest.raises(Refusal) as refused:
        chat.say(table_id, pest.pk, "hello")
    assert refused.value.details["reason"] == REASON
    assert SHOWN in signed_in(pest).get("/").text
    User.objects.filter(pk=pest.pk).update(muted_until=timezone.now() - timedelta(seconds=1))
    assert chat.say(table_id, pest.pk, "hello")["text"] == "hello"
    assert SHOWN not in signed_in(pest).get("/").text


def test_a_suspension_names_its_report_and_a_second_closes_none(world, manager):
    _, [pest, other] = world.table(2)
    reports.of_player(other, pest, Case.Kind.CHEATING)
    reports.of_player(other, pest, Case.Kind.NAME)
    first, second = Case.objects.order_by("pk")
    act(manager, "suspend", pest, first)
    assert "suspended already" in act(manager, "suspend", pest, second).text
    assert (StaffAction.objects.get().detail, Case.objects.get(closed_at=None)) == (f"#{first.pk}", second)


def test_a_forced_name_goes_at_once_cannot_come_back_and_locks_nobody_out(world, manager, signed_in):
    table_id, [player] = world.table([new_player("Rude Name")])
    client = signed_in(player)
    assert refusal(post(client, "me/name/", {"name": "Polite"})) == (409, "not_eligible")
    act(manager, "rename", player)
    assert store.read(table_id).player(0).name.startswith("Player ")
    assert (SHOWN in client.get("/").text, Client().get("/players/Rude Name/").status_code) == (True, 404)
    assert can_sign_in("rude name")
    assert sign_up(Client(), "Rude Name").status_code == 200
    assert refusal(post(client, "me/name/", {"name": "RUDE name"})) == (400, "bad_request")
    assert (
        post(client, "me/name/", {"name": "Polite"}).json()["name"] == store.read(table_id).player(0).name == "Polite"
    )
    assert SHOWN not in client.get("/").text
    assert refusal(post(client, "me/name/", {"name": "Again"})) == (409, "not_eligible")


def test_a_guest_loses_their_nickname_and_may_choose_another(manager, signed_in):
    guest = give_nickname(create_guest(), "Rude")
    act(manager, "rename", guest)
    answers = [post(signed_in(guest), "me/name/", {"name": name}) for name in ("rude", "Nice")]
    assert (answers[0].status_code, answers[1].json()["name"][:12]) == (400, "Nice (Guest ")


def test_someone_off_the_boards_has_no_place_until_they_are_put_back(manager, signed_in):
    player = new_player()
    Rating.objects.create(user=player, rules="standard", mu=25, sigma=3, points=1_900, sessions=20, opponents=9)
    for action, place in (("off-boards", None), ("on-boards", 1)):
        act(manager, action, player)
        assert len(boards.by_rating("standard", None, this_week=False).top) == bool(place)
        assert Client().get(f"/api/players/{player.username}/").json()["ratings"][0]["place"] == place
        assert (SHOWN in signed_in(player).get("/leaderboard/").text) == (place is None)


def test_a_manager_cannot_sanction_staff_or_act_on_another_players_report(manager, support):
    assert "Only a superuser" in act(manager, "mute", support.user, hours=1).text
    reports.of_player(manager.user, new_player(), Case.Kind.NAME)
    assert act(manager, "rename", new_player(), Case.objects.get()).status_code == 404
    assert not StaffAction.objects.exists()


def test_a_suspension_holds_for_guest_play_in_any_browser_that_has_used_the_account(manager, signed_in):
    player = new_player()
    was_signed_in, tries_later = signed_in(player), Client()
    act(manager, "suspend", player)
    sign_in(tries_later, player.username)
    for browser in (was_signed_in, tries_later):
        browser.post("/accounts/logout/")
        assert post(browser, "guest/").json()["why"] == "suspended"
    act(manager, "restore", player)
    assert post(tries_later, "guest/").json()["guest"]


def test_a_mute_and_a_block_hold_for_a_players_programs(world):
    owner, reader = new_player(), new_player()
    program, _ = programs.create(owner, "Máy Nhà")
    table_id, _ = world.table([reader, program], bots="easy")
    chat.say(table_id, program.pk, "hello")
    chat.say(table_id, reader.pk, "go away")
    relations.begin(reader, owner, relations.BLOCK)
    assert relations.blockers_of(program.pk) == [reader.pk]
    assert [line["text"] for line in chat.history(table_id, reader.pk)["lines"]] == ["go away"]
    sanctions.mute(owner, timedelta(hours=1), "Rude")
    with pytest.raises(Refusal):
        chat.say(table_id, program.pk, "hello again")


def test_a_suspended_player_is_told_why(manager, signed_in):
    client = signed_in(player := new_player())
    manager.post(f"/admin/accounts/user/{player.pk}/suspend/", {"reason": "Chip <dumping>"})
    assert "Their reason: Chip &lt;dumping&gt;" in client.get("/").text
    form = {"login": player.username, "password": PASSWORD}
    assert "Their reason: Chip" in Client().post("/accounts/login/", form, follow=True).text


def test_a_report_of_cheating_after_a_dismissal_reaches_staff_with_all_its_notes(manager):
    pest, other = new_player(), new_player()
    reports.of_player(other, pest, Case.Kind.CHEATING, note="first")
    manager.post(f"{QUEUE}{Case.objects.get().pk}/dismiss/", {"reason": "nothing in it"})
    for note in ("second", "third", "third"):
        reports.of_player(other, pest, Case.Kind.CHEATING, note=note)
    assert list(reports.waiting().values_list("reports__note", flat=True)) == ["second\nthird"]


def test_a_reported_line_is_shown_with_the_five_said_after_it(world, settings):
    settings.TIENLEN_RATE_LIMITS = False
    table_id, [pest, other] = world.table(2)
    chat.report(other, table_id, chat.say(table_id, pest.pk, "rude")["id"])
    for number in range(7):
        chat.say(table_id, pest.pk, str(number))
    assert [line["text"] for line in Case.objects.get().lines] == ["rude", *"01234"]


def test_a_second_mute_does_not_shorten_the_first(manager):
    act(manager, "mute", pest := new_player(), hours=8_760)
    assert "muted for longer already" in act(manager, "mute", pest, hours=1).text
    assert User.objects.get(pk=pest.pk).muted_until > timezone.now() + timedelta(days=364)


@pytest.mark.parametrize("come_back", [lambda client: post(client, "guest/"), sign_up])
def test_a_mute_outlasts_signing_out(manager, signed_in, come_back):
    client = signed_in(pest := create_guest())
    act(manager, "mute", pest, hours=1)
    client.post("/accounts/logout/")
    come_back(client)
    newest = User.objects.latest("pk")
    assert (newest != pest, newest.is_muted, newest.mute_reason) == (True, True, REASON)


def test_a_suspended_player_leaves_a_table_that_has_not_started(world, manager, django_capture_on_commit_callbacks):
    table_id, [pest, other] = world.table(2, stake=100)
    with django_capture_on_commit_callbacks(execute=True):
        act(manager, "suspend", pest)
    assert ([player.user for _, player in store.read(table_id).people], balance_of(pest)) == ([other.pk], 10_000)


def test_every_name_that_was_taken_stays_taken_and_leads_staff_to_its_player(manager, signed_in):
    player = new_player("Thô Lỗ")
    act(manager, "rename", player)
    post(signed_in(player), "me/name/", {"name": "Still Rude"})
    act(manager, "rename", player)
    for name in ("Thô Lỗ", "Still Rude"):
        assert sign_up(Client(), name).status_code == 200
        assert list(manager.get("/admin/accounts/user/", {"q": name[:6]}).context["cl"].result_list) == [player]
    assert "Formerly Thô Lỗ, Still Rude" in manager.get(f"/admin/accounts/user/{player.pk}/change/").text


def test_the_vietnamese_log_has_no_english_details(superuser):
    act(superuser, "mute", player := new_player(), hours=24)
    act(superuser, "role", player, group="Managers")
    superuser.get("/admin/accounts/user/export/", {"q": "a", "show": "suspended"})
    assert StaffAction.objects.count() == 3
    for page in ("/admin/tienlen_site/staffaction/", f"/admin/accounts/user/{player.pk}/change/"):
        shown = words(superuser.get(page, headers={"Accept-Language": "vi"}))
        assert not [
            each for each in ("24 h", "Player →", "Managers", "balances", "a search", "suspended") if each in shown
        ]


def test_the_announcement_form_opens_on_the_one_that_is_showing(manager):
    page, posted = (
        "/admin/plumbing/siteinfo/announce/",
        {"announcement": "Tết", "announcement_vi": "", "minutes": 1_440},
    )
    manager.post(page, posted)
    assert manager.get(page).context["form"].initial == posted
