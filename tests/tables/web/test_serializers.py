import dataclasses
import json
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tables import state as states
from tables.engine.cards import names_of
from tables.engine.shuffle import Shuffle
from tables.engine.view import seat_view
from tables.state import Player, TableState, Turn
from tables.web import serializers
from tables.web.schemas import StateOut
from tests.support.cards import hands_shuffled, mid_deal, rule_sets, seeds

viewers = st.sampled_from([0, 1, 2, 3, None])


def playing(rules, seed):
    return TableState(
        id="k3x9q2m7wd",
        status="playing",
        stake=100,
        rules=rules.name,
        private=False,
        seats=tuple(Player(f"p{seat}", user=seat, seed=bytes([0xA0 + seat]) * 32) for seat in range(4)),
        deal_number=1,
        deal=mid_deal(rules, seed),
        shuffle=Shuffle(b"\xb1" * 32, (b"\xb2" * 32,) * 4),
        next_secret=b"\xb3" * 32,
        turn=Turn(7, 0, 15_000),
    )


@given(rule_sets, seeds, viewers)
def test_shuffling_the_hidden_cards_changes_nothing_in_a_seats_or_a_watchers_view(rules, seed, viewer):
    state = playing(rules, seed)
    deal = dataclasses.replace(state.deal, hands=hands_shuffled(state.deal.hands, viewer, seed))
    other = replace(state, deal=deal, shuffle=Shuffle(bytes(32), (bytes(32),) * 4))
    assert serializers.view(other, viewer, 0) == serializers.view(state, viewer, 0)
    if viewer is not None:
        assert seat_view(rules, deal, viewer) == seat_view(rules, state.deal, viewer)


@given(rule_sets, seeds, viewers)
def test_a_view_names_only_your_cards_those_played_and_your_own_seed(rules, seed, viewer):
    state = playing(rules, seed)
    text = json.dumps(serializers.view(state, viewer, 0))
    known = sum(move.cards for move in state.deal.moves) | (0 if viewer is None else state.deal.hands[viewer])
    assert set(re.findall(r'"([2-9TJQKA][SCDH])"', text)) <= set(names_of(known))
    assert re.findall(r'"(..)\1{31}"', text) == ([] if viewer is None else [f"a{viewer}"])


@given(rule_sets, seeds, viewers)
def test_the_socket_and_the_http_schema_carry_the_same_fields(rules, seed, viewer):
    view = serializers.view(playing(rules, seed), viewer, 0)
    assert StateOut.model_validate(view).model_dump() == view


@given(rule_sets, seeds)
def test_a_state_survives_storage_and_its_repr_shows_no_hand_or_secret(rules, seed):
    state = playing(rules, seed)
    assert states.decode(states.encode(state)) == state
    shown = repr([state, state.deal, state.shuffle, seat_view(rules, state.deal, 0)])
    assert "hands=" not in shown
    assert "hand=" not in shown
    assert "\\xb" not in shown


def test_a_table_stored_in_format_1_still_opens_whole():
    sample = json.loads((Path(__file__).parent / "stored_format_1.txt").read_text())
    state = states.decode(json.dumps(sample["stored"]))
    assert json.loads(states.encode(state)).items() >= (sample["stored"] | {"format": states.FORMAT}).items()
    view, then = serializers.view(state, sample["user"], sample["now"]), sample["view"]
    added = ("points", "place", "frozen", "avatar", "program")
    view["seats"] = [{name: value for name, value in seat.items() if name not in added} for seat in view["seats"]]
    assert (view["you"].pop("may_review"), view["you"].pop("barred"), view["top"].pop("follow")) == (False, [], None)
    assert view.items() >= then.items()
