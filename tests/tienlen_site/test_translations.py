import re

import pytest
from django.utils import translation

from scripts.extract_translations import LOCALE, SUFFIXES, marked_strings, read, sources
from tests.support.site import PASSWORD

VIETNAMESE = {"Accept-Language": "vi-VN,vi;q=0.9,en;q=0.5"}
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]")
NOT_WORDS = (
    r"{% blocktranslate.*?{% endblocktranslate %}|{% block \w+_class %}.*?{% endblock %}|{%.*?%}|{{.*?}}|{#.*?#}"
)


def first(text):
    return text if isinstance(text, str) else text[0]


@pytest.mark.parametrize("domain", SUFFIXES)
def test_every_marked_string_is_translated_with_its_placeholders_and_none_is_left_over(domain):
    translated = {
        (each.context, first(each.id)): each for each in read(LOCALE / f"vi/LC_MESSAGES/{domain}.po") if each.id
    }
    assert set(translated) == {(each.context, first(each.id)) for each in marked_strings(domain) if each.id}
    for (_, english), message in translated.items():
        assert first(message.string), english
        assert not message.fuzzy, english
        assert sorted(PLACEHOLDER.findall(first(message.string))) == sorted(PLACEHOLDER.findall(english))


def test_the_extractor_misses_no_call_in_the_scripts():
    call = re.compile(r'(?:pgettext\("[^"]+",|(?<!p)gettext\()\s*"([^"]+)"')
    calls = {text for path in sources("djangojs") for text in call.findall(path.read_text())}
    assert calls == {first(each.id) for each in marked_strings("djangojs") if each.id}


def test_no_template_has_words_outside_a_translation_tag():
    for path in (path for path in sources("django") if path.suffix != ".py"):
        text = re.sub(NOT_WORDS, "", path.read_text(), flags=re.S)
        shown = re.findall(r'(?:aria-label|alt|title|placeholder)="([^"]*)"', text) + re.split(r"<[^>]*>", text)
        assert re.findall(r"[^\W\d]{2,}", re.sub("Tiến Lên|UTC", "", " ".join(shown))) == [], path


def test_the_players_own_words_are_used():
    english = ["Pair", "Triple", "Straight", "Four of a kind", "Consecutive pairs", "A single 2", "Pass"]
    with translation.override("vi"):
        assert [translation.gettext(word) for word in english] == [
            "Đôi",
            "Sám cô",
            "Sảnh",
            "Tứ quý",
            "Đôi thông",
            "Một heo",
            "Bỏ lượt",
        ]


@pytest.mark.django_db
def test_the_language_comes_from_the_browser_until_it_is_switched(client):
    assert "Chơi ngay" in client.get("/", headers=VIETNAMESE).text
    assert "Cần 200.000 chip" in client.get("/", headers=VIETNAMESE).text
    client.post("/language/", {"language": "en"})
    assert "Buy-in 70,000" in client.get("/", headers=VIETNAMESE).text


@pytest.mark.django_db
def test_refusals_form_errors_and_mail_are_in_vietnamese(client, mailoutbox):
    assert (
        client.post("/api/tables/", content_type="application/json", headers=VIETNAMESE)
        .json()["message"]
        .startswith("Bạn đăng nhập")
    )
    form = {"username": "Đức", "email": "x", "password1": "123", "password2": "1234"}
    errors = client.post("/accounts/signup/", form, headers=VIETNAMESE).context["form"].errors
    assert {"email", "password1"} <= errors.keys()
    assert [error for field in errors.values() for error in field if error.isascii()] == []
    form |= {"email": "duc@example.org", "password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/", form, headers=VIETNAMESE)
    assert (mailoutbox[0].subject, mailoutbox[0].body[:9]) == ("[Tiến Lên] Xác nhận địa chỉ email", "Chào Đức,")
