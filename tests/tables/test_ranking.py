import pytest

from accounts.services import create_guest
from tables import services, store
from tables.models import Rating, Winnings
from tables.ranking import boards, ratings
from tables.steps import Refusal
from tests.support.world import new_player
from tienlen_site import players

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
    Rating.objects.update(sessions=9)
    assert boards.by_rating("standard", users[0], this_week=False) == ([], None)
    table_id, _ = world.table(users[:1])
    assert store.read(table_id).player(0).provisional
    services.leave(users[0], table_id)

    one_deal(world, users)
    rating = ratings.current(users[0].pk, "standard")
    assert boards.by_rating("standard", users[0], this_week=True).own.score == rating.points
    seated = store.read(world.table(users[:1])[0]).player(0)
    assert (seated.rating, seated.provisional) == (rating.points, False)
    assert len(ratings.chart(rating).points.split()) == 3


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
    players.delete(users[0])
    world.play(table_id)
    assert len(boards.by_chips(None, this_week=False).top) == Rating.objects.count() == 3


@pytest.mark.parametrize(("people", "options"), [(2, {}), (1, {"stake": 100})], ids=["rated", "paid"])
def test_a_rated_or_paid_table_has_no_hints(world, people, options):
    table_id, users = world.table([new_player() for _ in range(people)], bots="easy", **options)
    with pytest.raises(Refusal, match="not_eligible"):
        services.hint(users[0], table_id)
