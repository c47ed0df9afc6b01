import unicodedata

import pytest
from django.core.exceptions import ValidationError

from accounts import names


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Đức Việt", "đức việt"),
        ("Đức Việt", "  ĐỨC \u00a0 VIỆT\t"),
        ("Đức Việt", unicodedata.normalize("NFD", "Đức Việt")),
        ("Đức Việt", "Ðư\u0301c Viê\u0323t\u200b"),
        ("Hòa Thủy", "Hoà Thuỷ"),
        ("an", "ＡＮ"),
    ],
)
def test_every_way_of_typing_a_name_has_one_key(name, typed):
    assert names.key(typed) == names.key(name)


def test_accents_tell_names_apart_but_not_searches():
    different = ["Đức", "Duc", "Dục", "Đực", "Đúc"]
    assert len(set(map(names.key, different))) == len(different)
    assert set(map(names.plain, different)) == {"duc"}


@pytest.mark.parametrize(
    "name",
    [
        "an",
        "Nguyễn Thị Hường",
        "minh_99",
        "Minh1807",
        "Lan 2807",
        "player_807",
        "Khánh",
        "Botan",
        "Mây",
        "Lan",
        "J.P-2",
        "x" * 30,
    ],
)
def test_ordinary_names_are_allowed(name):
    assert names.validate(names.tidy(name)) is None


@pytest.mark.parametrize(
    "name",
    [
        *["Guest 1234", "guest1234", "GUEST", "Gu3st 12", "G u e s t 7", "Guеst 1", "Khách 55", "khach55", "Deleted 3"],
        *["Bot Lan", "botlan", "B0t Mai", "bot_7", "Bót Trúc", "easy bot", "ExpertBot", "b.o.t", "Khàch 1234"],
        *["a", "x" * 31, "...", "<b>an</b>", "an@example.org", "=1+1", "😀😀"],
    ],
)
def test_names_that_pass_for_a_guest_or_a_bot_or_are_no_names_are_refused(name):
    with pytest.raises(ValidationError):
        names.validate(names.tidy(name))


@pytest.mark.parametrize(
    "name",
    [
        "Hoàng Bột",
        "Quân Trí",
        "Hồ Trọng",
        "Badminton",
        "Modesty",
        "Vua Tiến Lên",
        "Nhân",
        "Quang Lý",
        "Robot",
        "Dieu Hanh",
        "Bột Lan",
    ],
)
def test_names_that_only_share_letters_with_a_reserved_word_are_allowed(name):
    assert names.validate(name) is None


@pytest.mark.parametrize(
    "name",
    [
        *["Admin", "ADMIN 2", "Adm1n", "Admín", "Adrnin", "LanAdmin", "a.d.m.i.n", "Moderator", "Mod Lan", "St4ff"],
        *["Support", "Quản Trị Viên", "quantrivien", "Quan tri", "QTV_01", "Hỗ trợ", "Ban Quản Lý", "Tien Len"],
        *["TienLenStaff", "SupportTeam", "ModLan", "HoTroTienLen", "TheAdminLan", "Stáff", "Hổ trợ viên"],
        *["CSKH", "Tien Len Team"],
    ],
)
def test_names_that_pass_for_staff_are_refused_in_either_language(name):
    with pytest.raises(ValidationError, match="staff"):
        names.validate(name)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        *(("Alan Ly", fake) for fake in ("AIan Ly", "A1an Ly", "alan_ly", "AlanLy", "Alan Ly.", "Älan Ly", "AIAN LY")),
        *[("Long", "L0ng"), ("Minh", "M1nh"), ("Nam", "Narn"), ("Văn", "Vǎn"), ("Hòa Ly", "Hoà.Ly"), ("Dũng", "Dūng")],
    ],
)
def test_look_alikes_read_alike(name, other):
    assert (names.read_alike(name, other), names.read_alike(other, name)) == (True, True)


@pytest.mark.parametrize(
    ("name", "other"), [("Lan", "Ian"), ("Mai", "Mal"), ("Đức", "Dức"), ("Hà", "Hạ"), ("an1", "an2")]
)
def test_different_names_do_not(name, other):
    assert not names.read_alike(name, other)
