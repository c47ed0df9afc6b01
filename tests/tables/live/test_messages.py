import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plumbing.realtime.throttle import FLOOD, Throttle
from plumbing.refusal import Refusal
from tables.engine.cards import NAMES, MalformedCards, names_of, parse
from tables.live import messages

any_text = st.text(st.characters(), max_size=12)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text | st.sampled_from(NAMES),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=6,
)
near_misses = st.fixed_dictionaries(
    {"type": st.sampled_from(["play", "pass", "back", "seed", "chat", "ping"]) | json_values},
    optional=dict.fromkeys(["turn", "cards", "seed", "commitment", "text"], json_values),
)


@settings(max_examples=600)
@given(near_misses.map(json.dumps) | json_values.map(json.dumps) | any_text | st.just('{"x":' + "[" * 4000))
def test_any_text_is_a_well_typed_message_or_a_bad_message(text):
    try:
        message = messages.parse(text)
        outcome = message.held() if isinstance(message, messages.Play) else message
    except Refusal as refusal:
        outcome = refusal.code
        message = None
    assert (outcome == "bad_message") is (message is None)
    assert type(getattr(message, "turn", 0)) is int
    assert "\x00" not in getattr(message, "text", "")


@settings(max_examples=400)
@given(st.lists(st.text("23TtJ10SsCHſ ♠\x00", max_size=4), max_size=3))
def test_whatever_the_card_parser_accepts_names_exactly_those_cards(names):
    with suppress(MalformedCards):
        assert sorted(names_of(parse(names))) == sorted(name.strip().upper().replace("10", "T") for name in names)


@given(st.lists(st.sampled_from(NAMES), unique=True, max_size=13), st.randoms(use_true_random=False))
def test_cards_are_accepted_however_they_are_typed(names, chance):
    def typed(name):
        spelt = name.replace("T", chance.choice(["T", "10"]))
        return chance.choice(["", " "]) + chance.choice([spelt, spelt.lower()]) + chance.choice(["", " "])

    assert sorted(names_of(parse(list(map(typed, names))))) == sorted(names)


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ({"type": "play", "turn": 4, "cards": ["3S"]}, messages.Play(turn=4, cards=["3S"])),
        ({"type": "pass", "turn": 4, "unknown": 1}, messages.Pass(turn=4)),
        ({"type": "back"}, messages.Back()),
        ({"type": "seed", "seed": "ab" * 32}, messages.Seed(seed="ab" * 32)),
        ({"type": "chat", "text": " chào  em "}, messages.Chat(text="chào em")),
        ({"type": "ping"}, messages.Ping()),
    ],
)
def test_each_kind_of_message_is_understood(sent, read):
    assert messages.parse(json.dumps(sent)) == read


def test_the_throttle_admits_20_in_any_second_and_tells_a_burst_from_a_flood():
    throttle = Throttle()
    assert [throttle.admits(100 + n / 100) for n in range(101)] == [True] * 20 + [False] * 80 + [True]
    assert not throttle.flooding
    for _ in range(FLOOD):
        throttle.admits(101)
    assert throttle.flooding
