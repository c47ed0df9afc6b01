"""The clock's rules, through the real sweep, on a clock that the tests move."""

from functools import partial

import pytest

from plumbing.refusal import Refusal
from tables import selectors, services
from tables.clock import heartbeats, sweep
from tables.engine.cards import THREE_OF_SPADES
from tables.live import presence
from tables.models import FinishedDeal, Heartbeat, Table
from tables.steps import play
from tables.storage import store
from tests.support.world import balance_of, new_player

pytestmark = pytest.mark.both_databases


def make_away(world, table_id, seat):
    """Time a seat out twice, and stop at its next turn."""
    for _ in range(2):
        world.play(table_id, until=lambda state: state.mover == seat)
        state = world.next_event(table_id)
    assert state.player(seat).away
    return world.play(table_id, until=lambda state: state.mover == seat)


def come_back(table_id, user):
    return store.change(table_id, partial(play.come_back, user=user.pk))


def test_the_first_deal_waits_for_the_pause_and_its_first_turn_lasts_15_seconds(world):
    table_id, _ = world.table(dealt=False)
    world.pass_time(3_999)
    assert store.read(table_id).deal is None
    world.pass_time(1)
    world.pass_time(14_999)
    assert store.read(table_id).deal.moves == ()
    world.pass_time(1)
    [move] = store.read(table_id).deal.moves
    assert (move.cards, move.by) == (THREE_OF_SPADES, "timeout")


def test_every_turn_gets_its_full_time_and_a_new_id(world):
    table_id, _ = world.table()
    seen = set()
    while (state := store.read(table_id)).deal_number < 3:
        assert state.turn.deadline == world.now + 15_000
        assert state.turn.id not in seen
        seen.add(state.turn.id)
        world.pass_time(3_000)
        if world.move(table_id).turn is None:
            world.next_event(table_id)


def test_a_move_after_its_timeout_is_stale_and_one_before_it_cancels_the_timeout(world):
    table_id, _ = world.table()
    first = store.read(table_id)
    timed_out = world.next_event(table_id)
    late = partial(play.player_move, user=first.player(first.mover).user, turn=first.turn.id, cards=THREE_OF_SPADES)
    [result] = store.commit_together([store.Change(table_id, late, first)])
    assert (result.code, store.read(table_id)) == ("stale_turn", timed_out)

    world.now = timed_out.turn.deadline
    moved = world.move(table_id)
    world.pass_time(0)
    assert store.read(table_id) == moved


def test_a_repeated_pass_never_spills_into_the_next_trick(world):
    table_id, _ = world.table()
    state = world.move(table_id)
    again = partial(play.player_move, user=state.player(state.mover).user, turn=state.turn.id, cards=0)
    for _ in range(3):
        world.move(table_id, lambda view: 0)
    next_trick = world.move(table_id)
    assert next_trick.mover == state.mover
    with pytest.raises(Refusal, match="stale_turn"):
        store.change(table_id, again)


def test_a_refusal_never_rests_on_a_stale_cache(world):
    table_id, _ = world.table()
    stale, current = store.read(table_id), world.move(table_id)
    step = partial(play.player_move, user=current.player(current.mover).user, turn=current.turn.id, cards=0)
    [result] = store.commit_together([store.Change(table_id, step, stale)])
    assert result.state.version == current.version + 1


def test_two_timeouts_in_a_row_mark_a_seat_away_and_the_baseline_plays_it_at_a_bots_pace(world):
    table_id, _ = world.table()
    state = make_away(world, table_id, 0)
    world.pass_time(999)
    assert store.read(table_id).turn == state.turn
    world.pass_time(1)
    state = store.read(table_id)
    assert (state.deal.moves[-1].seat, state.deal.moves[-1].by, state.player(0).bot) == (0, "bot", None)


def test_a_move_between_two_timeouts_keeps_a_seat_present(world):
    table_id, _ = world.table()
    for act in (world.next_event, world.move, world.next_event):
        world.play(table_id, until=lambda state: state.mover == 0)
        state = act(table_id)
    assert not state.player(0).away


def test_being_back_gives_what_is_left_of_the_turn_and_never_more(world):
    table_id, users = world.table()
    turn = make_away(world, table_id, 0).turn
    world.pass_time(300)  # the stand-in would pass at 333
    state = come_back(table_id, users[0])
    assert (state.player(0).away, state.turn, Table.objects.get().due_at) == (False, turn, turn.started_at + 15_000)


def test_an_away_player_who_moves_is_back(world):
    table_id, _ = world.table()
    make_away(world, table_id, 0)
    assert not world.move(table_id).player(0).away


def test_no_deal_starts_while_every_person_is_away_and_the_finished_deals_are_settled(world):
    table_id, [user] = world.table(1, stake=100, bots="easy")
    while (state := store.read(table_id)).status != "settled":
        world.next_event(table_id, run_tasks=state.status == "finished")
    assert (state.ending, state.winner, FinishedDeal.objects.count()) == ("abandoned", None, 1)
    assert balance_of(user) == (10_300 if state.session.wins(0) else 9_900)


def test_a_waiting_seat_is_freed_60_seconds_after_its_last_connection(world):
    table_id, [idle, connected] = world.table(2, stake=100)
    world.pass_time(59_999)
    presence.show_life([connected.pk], resuming=False)
    assert len(store.read(table_id).people) == 2
    world.pass_time(1)
    assert [player.user for _, player in store.read(table_id).people] == [connected.pk]
    assert (balance_of(idle), balance_of(connected)) == (10_000, 9_300)
    world.pass_time(59_998)
    assert store.read(table_id).status == "waiting"
    world.pass_time(1)
    assert (store.read(table_id).status, balance_of(connected), Table.objects.get().due_at) == ("closed", 10_000, None)


def test_someone_who_waits_alone_can_keep_bots_and_strangers_from_a_quick_play_table(world):
    host, first, second = (new_player() for _ in range(3))
    kept = services.quick_play(host, stake=0, rules="standard").id
    with pytest.raises(Refusal, match="not_seated"):
        services.keep_open(first, kept)
    services.keep_open(host, kept)
    [shared] = {services.quick_play(user, stake=0, rules="standard").id for user in (first, second)}
    with pytest.raises(Refusal, match="not_eligible"):
        services.keep_open(first, shared)
    world.pass_time(8_000)
    assert [len(store.read(table_id).players) for table_id in (kept, shared)] == [1, 4]


def test_an_invitation_outlives_a_table_that_closed_while_its_host_was_away(world):
    closed, [host] = world.table(1, stake=100, rules="southern", private=True)
    friend = new_player()
    with pytest.raises(Refusal, match="not_seated"):
        services.rematch(friend, closed)
    world.pass_time(60_000)
    services.rematch(friend, closed)
    new = services.rematch(host, closed)
    assert (new.stake, new.rules, new.private, store.read(closed).rematch) == (100, "southern", True, new.id)
    assert [player.user for _, player in new.players] == [friend.pk, host.pk]
    assert (balance_of(host), balance_of(friend)) == (9_300, 9_300)

    world.pass_time(60_000)
    assert services.rematch(friend, closed).id == services.rematch(host, new.id).id != new.id


def test_bots_fill_a_quick_play_table_after_8_seconds_and_no_other(world):
    quick = services.quick_play(new_player(), stake=0, rules="standard").id
    ordinary, _ = world.table(1)
    world.pass_time(7_999)
    assert store.read(quick).status == "waiting"
    world.pass_time(1)
    assert [player.bot for _, player in store.read(quick).players] == [None, "normal", "normal", "normal"]
    assert store.read(ordinary).status == "waiting"


def test_nobody_is_timed_out_while_no_web_process_lives_and_then_the_turn_starts_afresh(world):
    table_id, _ = world.table()
    before = store.read(table_id)
    for _ in range(60):
        world.now += 1_000
        world.sweep.run()
    assert store.read(table_id) == before
    heartbeats.beat(heartbeats.WEB, resuming=False)
    world.sweep.run()
    turn = store.read(table_id).turn
    assert (turn.id, turn.deadline) == (before.turn.id, world.now + 15_000)


def test_a_missed_payout_is_sent_again_without_anyone_asking(world):
    table_id, users = world.table(stake=100)
    world.play(table_id, until=lambda state: state.status == "finished")
    world.pass_time(0, run_tasks=False)
    assert world.tasks.pop() == (sweep.SETTLE, table_id)
    world.pass_time(sweep.RETRY_MS)
    assert (store.read(table_id).status, sum(map(balance_of, users))) == ("settled", 40_000)


def test_a_table_that_cannot_be_read_holds_up_no_other(world, caplog):
    (broken, _), (sound, _) = world.table(), world.table()
    Table.objects.filter(pk=broken).update(state="{")
    assert world.next_event(sound).deal.moves
    assert f"Table {broken} cannot be read" in caplog.text


def test_a_seat_that_idles_out_as_the_bots_come_gets_its_buy_in_back(world):
    idle, connected = new_player(), new_player()
    [table_id] = {services.quick_play(user, stake=100, rules="standard").id for user in (idle, connected)}
    world.now += 60_000
    presence.show_life([connected.pk], resuming=False)
    Heartbeat.objects.update(at=world.now, resumed_at=0)
    world.pass_time(0)
    world.pass_time(0)
    assert (store.read(table_id).status, selectors.holdings(idle)) == ("playing", (10_000, 0, None))
