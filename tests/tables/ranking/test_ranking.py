from itertools import pairwise

import pytest
from msgspec.structs import replace

from accounts.models import User
from accounts.services import create_guest
from players import personal_data
from plumbing.refusal import Refusal
from tables import services
from tables.engine.session import Session
from tables.models import Rating, Table, Winnings
from tables.ranking import boards, charts, ratings
from tables.state import encode
from tables.storage import store
from tests.support.world import new_player

pytestmark = pytest.mark.both_databases

WEEK_MS = 7 * 24 * 3600 * 1000


def one_deal(world, users, **options):
    """A settled session of one deal. Gives its winning seat."""
    table_id, _ = world.table(users, **options)
    world.play(table_id, until=lambda state: state.session.winners)
    services.stop(table_id)
    return world.play(table_id).session.winners[0]


def test_the_winner_gains_rating_and_the_others_lose_in_that_rule_set_alone(world):
    users = [new_player() for _ in range(4)]
    winner = one_deal(world, users, rules="southern")
    assert [ratings.current(user.pk, "southern").points > 1500 for user in users] == [
        seat == winner for seat in range(4)
    ]
    assert max(ratings.current(user.pk, "southern").points for user in users if user != users[winner]) < 1500
    assert not Rating.objects.filter(rules="standard").exists()


def test_equals_who_win_as_many_deals_stay_equal(world):
    users = [new_player() for _ in range(4)]
    winner = users[one_deal(world, users)]
    assert len({ratings.current(user.pk, "standard").points for user in users if user != winner}) == 1


def test_a_settled_table_shows_what_each_rated_seat_gained(world):
    pair = [new_player(), new_player()]
    Rating.objects.create(user=pair[0], rules="standard", mu=30, sigma=8, points=1600)
    table_id, _ = world.table([*pair, create_guest()], bots="easy")
    finished = world.play(table_id, until=lambda state: state.session.winners)
    assert finished.rating_changes is None
    services.stop(table_id)
    after = world.play(table_id).rating_changes
    first, second = (ratings.current(user.pk, "standard").points for user in pair)
    assert after == (first - 1600, second - 1500, None, None)
    assert first != 1600


def test_settling_twice_changes_a_rating_once(world):
    table_id, _ = world.table(stake=100)
    world.play(table_id)
    before = list(Rating.objects.values()), list(Winnings.objects.values())
    services.settle(table_id)
    assert (list(Rating.objects.values()), list(Winnings.objects.values())) == before
    assert [rating["sessions"] for rating in before[0]] == [1] * 4


def test_guests_and_bots_neither_get_nor_give_rating(world):
    one_deal(world, [new_player(), create_guest()], bots="easy")
    assert not Rating.objects.exists()
    pair = [new_player(), new_player()]
    one_deal(world, [*pair, create_guest()], bots="easy")
    assert {rating.user for rating in Rating.objects.all()} == set(pair)


def test_a_private_table_feeds_no_rating_and_no_winnings(world):
    one_deal(world, 4, stake=100, private=True)
    assert not Rating.objects.exists()
    assert not Winnings.objects.exists()


def test_winnings_count_only_at_a_table_of_four_people(world):
    one_deal(world, 3, stake=100, bots="easy")
    assert not Winnings.objects.exists()
    users = [new_player() for _ in range(4)]
    winner = one_deal(world, users, stake=100)
    board = boards.by_chips(users[winner - 1], this_week=True)
    assert [(entry.place, entry.score) for entry in board.top] == [(1, 300), (2, -100), (2, -100), (2, -100)]
    assert (board.top[0].name, board.own.place) == (users[winner].username, 2)
    world.now += WEEK_MS
    assert (boards.by_chips(None, this_week=True).top, len(boards.by_chips(None, this_week=False).top)) == ([], 4)


def test_leaving_does_not_dodge_a_rated_loss(world):
    table_id, users = world.table([new_player() for _ in range(4)])
    [winner] = world.play(table_id, until=lambda state: state.session.winners).session.winners
    for user in users:
        services.leave(user, table_id)
    assert world.play(table_id).ending == "abandoned"
    assert ratings.current(users[winner - 1].pk, "standard").points < 1500


def test_a_rating_is_provisional_and_off_the_board_until_ten_sessions(world):
    users = [new_player() for _ in range(4)]
    one_deal(world, users)
    Rating.objects.update(sessions=9, opponents=5)
    assert boards.by_rating("standard", users[0], this_week=False) == ([], None)
    table_id, _ = world.table(users[:1])
    assert store.read(table_id).player(0).provisional
    services.leave(users[0], table_id)

    one_deal(world, users)
    rating = ratings.current(users[0].pk, "standard")
    assert boards.by_rating("standard", users[0], this_week=True).own.score == rating.points
    seated = store.read(world.table(users[:1])[0]).player(0)
    assert (seated.rating, seated.provisional) == (rating.points, False)
    chart = charts.chart(rating)
    heights = [float(point.split(",")[1]) for point in chart.points.split()]
    (lowest, bottom), *_, (highest, top) = chart.lines
    assert len(heights) == 3
    assert heights[-1] == pytest.approx(
        bottom + (top - bottom) * (rating.points - lowest) / (highest - lowest), abs=0.1
    )
    assert boards.place_of(rating) == boards.by_rating("standard", users[0], this_week=False).own.place


def test_the_leaderboard_opens_on_your_rules_and_says_how_far_you_are_from_a_place(world, client):
    users = [new_player() for _ in range(4)]
    one_deal(world, users, rules="southern")
    client.force_login(users[0])
    points = ratings.current(users[0].pk, "southern").points
    assert f"Your rating is {points}, after 1 of the 10 sessions" in client.get("/leaderboard/").text
    assert "Your rating is" not in client.get("/leaderboard/?by=standard").text


def test_your_own_place_shows_below_the_top(world, client, monkeypatch):
    monkeypatch.setattr(boards, "PLACES_SHOWN", 2)
    users = [new_player() for _ in range(5)]
    Winnings.objects.bulk_create(Winnings(user=user, week=0, chips=900 - 100 * n) for n, user in enumerate(users))
    client.force_login(users[4])
    assert "You are number 5, with 500." in client.get("/leaderboard/?by=chips").text


def test_a_deleted_player_leaves_the_boards_and_is_not_put_back_by_a_late_settlement(world):
    users = [new_player() for _ in range(4)]
    one_deal(world, users, stake=100)
    table_id, _ = world.table(users, stake=100)
    personal_data.delete(users[0])
    world.play(table_id)
    assert len(boards.by_chips(None, this_week=False).top) == Rating.objects.count() == 3


@pytest.mark.parametrize(("people", "options"), [(2, {}), (1, {"stake": 100})], ids=["rated", "paid"])
def test_a_rated_or_paid_table_has_no_hints(world, people, options):
    table_id, users = world.table([new_player() for _ in range(people)], bots="easy", **options)
    with pytest.raises(Refusal, match="not_eligible"):
        services.hints(users[0], table_id)


def lose_to_the_first(world, users):
    table_id, _ = world.table(users, bots="easy")
    Table.objects.filter(pk=table_id).update(state=encode(replace(store.read(table_id), session=Session((0,)))))
    services.stop(table_id)
    services.settle(table_id)
    return ratings.current(users[0].pk, "standard")


def test_sessions_against_one_opponent_count_for_less_each_time_and_win_no_place(world, client):
    farmer, second_account = new_player(), new_player()
    points = [1500] + [lose_to_the_first(world, [farmer, second_account]).points for _ in range(10)]
    gains = [after - before for before, after in pairwise(points)]
    assert gains[1] <= gains[0] / 2
    assert 1500 < points[-1] < 1500 + 2 * gains[0]
    assert boards.by_rating("standard", farmer, this_week=False) == ([], None)
    client.force_login(farmer)
    assert "You have met 1 of the 5 different opponents" in client.get("/leaderboard/").text
    world.pass_time(WEEK_MS)
    assert lose_to_the_first(world, [farmer, second_account]).points > points[-1] + gains[2]


def test_the_fifth_different_opponent_gives_a_place(world):
    player, others = new_player(), [new_player() for _ in range(5)]
    for company in (others[:2], others[1:3], others[2:4]):
        lose_to_the_first(world, [player, *company])
    Rating.objects.update(sessions=10)
    assert boards.by_rating("standard", player, this_week=False).own is None
    assert lose_to_the_first(world, [player, others[4]]).opponents == 5
    assert boards.by_rating("standard", player, this_week=False).own.place == 1


def test_a_suspended_player_is_off_every_board_until_restored(world):
    users = [new_player() for _ in range(4)]
    winner = one_deal(world, users, stake=100)
    Rating.objects.update(sessions=10, opponents=5)
    for active in (False, True):
        User.objects.filter(pk=users[winner].pk).update(is_active=active)
        for week in (False, True):
            viewer = users[winner - 1]
            for board in boards.by_chips(viewer, this_week=week), boards.by_rating("standard", viewer, this_week=week):
                assert (len(board.top), board.own.place) == ((4, 2) if active else (3, 1))
