import pytest

from accounts.services import create_guest
from ledger import services as ledger
from ledger.models import Account
from plumbing.refusal import Refusal
from tables import selectors, services
from tables.bots import baseline
from tables.engine.cards import DECK, each, gather
from tables.engine.shuffle import Shuffle
from tables.storage import store
from tests.support.cards import cards
from tests.support.world import balance_of, new_player
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases


@pytest.fixture(autouse=True)
def _the_books_stay_right(world):
    yield
    assert list(audit.faults()) == []


def test_the_buy_in_is_held_with_the_seat_and_returned_on_leaving_a_waiting_table(world):
    table_id, [host, other] = world.table(2, stake=1_000)
    assert selectors.holdings(other) == (3_000, 7_000, table_id)
    services.leave(other, table_id)
    assert selectors.holdings(other) == (10_000, 0, None)
    services.join(other, table_id)
    services.join(other, table_id)
    assert balance_of(other) == 3_000
    services.leave(other, table_id)
    assert (services.leave(host, table_id).status, balance_of(host)) == ("closed", 10_000)


def test_one_chip_short_of_the_buy_in_is_refused_and_changes_nothing(world):
    table_id, _ = world.table(1, stake=100)
    before, poor = store.read(table_id), new_player(balance=699)
    with pytest.raises(Refusal, match="insufficient_balance") as refused:
        services.join(poor, table_id)
    assert (refused.value.details, store.read(table_id), selectors.holdings(poor)) == (
        {"missing": 1},
        before,
        (699, 0, None),
    )


def test_an_exact_buy_in_can_lose_the_longest_session_without_going_negative(world, monkeypatch):
    winners = [1, 2, 3, 1, 2, 3, 1]
    # Whoever is dealt the four 3s and one card of each rank up to the queen sheds them all unopposed.
    unopposed = cards("3S 3C 3D 3H 4S 5S 6S 7S 8S 9S TS JS QS")
    rest = list(each(DECK & ~unopposed))
    others = [gather(rest[start::3]) for start in range(3)]
    decks = iter([(*others[:seat], unopposed, *others[seat:]) for seat in winners])
    monkeypatch.setattr(Shuffle, "hands", lambda shuffle: next(decks))

    loser = new_player(balance=700)
    table_id, _ = world.table([loser, new_player(), new_player(), new_player()], stake=100)
    state = world.play(table_id, choose=lambda view: 0 if view.top else baseline.choose(view))
    assert (list(state.session.winners), selectors.holdings(loser)) == (winners, (0, 0, None))


def test_each_seat_ends_with_three_stakes_a_deal_won_less_one_a_deal_lost(world):
    table_id, users = world.table(stake=1_000)
    winners = world.play(table_id).session.winners
    for seat, user in enumerate(users):
        won = winners.count(seat)
        assert selectors.holdings(user) == (10_000 + 3_000 * won - 1_000 * (len(winners) - won), 0, None)


def test_leaving_in_mid_session_dodges_no_loss_and_frees_the_player_to_sit_elsewhere(world):
    table_id, [leaver, *_] = world.table(stake=100)
    state = services.leave(leaver, table_id)
    assert (state.seat_of(leaver.pk), state.player(0).away) == (None, True)
    elsewhere = services.create(leaver, stake=100, rules="standard", private=True).id
    with pytest.raises(Refusal, match="already_seated"):
        services.join(leaver, table_id)
    assert selectors.holdings(leaver) == (8_600, 1_400, elsewhere)
    services.leave(leaver, elsewhere)
    state = world.play(table_id)
    assert balance_of(leaver) == 10_000 + state.nets[0]
    assert {move.by for move in state.deal.moves if move.seat == 0} == {"bot"}


def test_the_house_backs_the_strongest_bots_whatever_level_is_asked(world):
    table_id, [user] = world.table(1, stake=100, bots="easy")
    assert [player.bot for _, player in store.read(table_id).players][1:] == ["expert"] * 3
    assert ledger.house().balance == -2_100
    services.stop(table_id)
    world.play(table_id)
    assert (ledger.house().balance, balance_of(user)) == (0, 10_000)


def test_a_setting_keeps_bots_from_paid_tables_only(world, settings):
    settings.TIENLEN_PAID_BOTS = False
    user = new_player()
    table_id = services.quick_play(user, stake=100, rules="standard").id
    with pytest.raises(Refusal, match="not_eligible"):
        services.call_bots(user, table_id, "easy")
    world.pass_time(30_000)
    assert store.read(table_id).status == "waiting"
    assert store.read(world.table(1, bots="easy")[0]).status == "playing"


def test_a_stopped_session_pays_its_finished_deals_and_not_the_unfinished_one(world):
    table_id, users = world.table(stake=100)
    [winner] = world.play(table_id, until=lambda state: state.deal_number == 2).session.winners
    services.stop(table_id)
    assert world.play(table_id).winner is None
    assert [balance_of(user) for user in users] == [10_300 if seat == winner else 9_900 for seat in range(4)]


def test_players_may_sit_elsewhere_from_the_moment_a_table_is_finished(world):
    table_id, users = world.table(stake=100)
    world.play(table_id, until=lambda state: state.status == "finished")
    rematch = services.rematch(users[2], table_id)
    assert [services.rematch(user, table_id).id for user in users] == [rematch.id] * 4
    assert (store.read(rematch.id).status, store.read(table_id).seat_of(users[2].pk)) == ("playing", 2)


def test_a_rematch_brings_the_same_bots_and_a_closed_one_returns_their_buy_ins(world):
    table_id, [user, _] = world.table(2, stake=100, rules="southern", private=True, bots="easy")
    with pytest.raises(Refusal, match="not_eligible"):
        services.rematch(user, table_id)
    services.stop(table_id)
    world.play(table_id)
    new = services.rematch(user, table_id)
    assert (new.stake, new.rules, new.private, len(new.players)) == (100, "southern", True, 3)
    assert services.leave(user, new.id).status == "closed"
    assert Account.objects.get(owner=new.id).balance == 0
    assert services.rematch(user, table_id).id != new.id


def test_a_guest_may_not_sit_at_a_paid_table(world):
    table_id, _ = world.table(1, stake=100)
    with pytest.raises(Refusal, match="account_required"):
        services.join(create_guest(), table_id)
