import ssl
from urllib.parse import quote

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.mail import send_mail
from kombu import Connection

from tests.support.mail import MailServer
from tests.support.programs import certificate
from tienlen_site.config import locations
from tienlen_site.config.environment import UnencodedPassword

ODD = "12/cd?e#f@g:%h ư"


def database(url):
    return locations.database(url, None)


READERS = {"postgres": database, "redis": locations.redis_url, "smtp": locations.mail}


@pytest.mark.parametrize("scheme", READERS)
@pytest.mark.parametrize("password", ["12/cd", "ab/cd", "12?cd", "ab?c=d", "12#cd", "a[b", "/", "a@b/c", "12/c?d=e"])
def test_a_password_that_is_not_encoded_is_refused(scheme, password):
    with pytest.raises(UnencodedPassword):
        READERS[scheme](f"{scheme}://tl:{password}@host/0")


def test_an_encoded_password_arrives_whole():
    login = f"tl:{quote(ODD, safe='')}@host"
    assert database(f"postgres://{login}/tl")["PASSWORD"] == ODD
    assert database("postgres://tl:pw@host:5432/db@x")["NAME"] == "db@x"
    assert locations.mail(f"smtp://{login}")["EMAIL_HOST_PASSWORD"] == ODD
    assert Connection(locations.broker(f"redis://{login}")[0]).password == ODD


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        ("redis://host?db=3", {"hostname": "host", "port": 6379, "virtual_host": "3"}),
        (
            "redis://tl:pw@[::1]:7000/2",
            {"hostname": "::1", "port": 7000, "userid": "tl", "password": "pw", "virtual_host": "2"},
        ),
    ],
)
def test_the_worker_is_given_the_same_redis(url, meant):
    assert Connection(locations.broker(locations.redis_url(url))[0]).info().items() >= meant.items()


@pytest.mark.parametrize(
    ("url", "port", "tls"),
    [
        ("smtp://host", 25, None),
        ("smtp+tls://host", 587, "TLS"),
        ("smtp://host:587?tls=True", 587, "TLS"),
        ("smtp://host?EMAIL_USE_TLS=on", 587, "TLS"),
        ("smtps://host:587", 587, "TLS"),
        ("smtps://host:2587?timeout=10", 2587, "TLS"),
        ("smtps://host", 465, "SSL"),
        ("smtps://host:465", 465, "SSL"),
        ("smtp+ssl://host", 465, "SSL"),
        ("smtp://host:465", 465, "SSL"),
    ],
)
def test_a_mail_address_means_what_people_mean_by_it(url, port, tls):
    config = locations.mail(url)
    assert config["EMAIL_PORT"] == port
    assert [kind for kind in ("TLS", "SSL") if config[f"EMAIL_USE_{kind}"]] == ([tls] if tls else [])


def test_an_unknown_mail_option_is_refused_lest_it_meant_tls():
    with pytest.raises(ValueError, match="starttls"):
        locations.mail("smtp://host?starttls=1")


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Requiring AUTH")
@pytest.mark.parametrize("form", ["smtp+ssl://{}", "smtps://{}", "smtp+tls://{}", "smtp://{}?tls=True"])
def test_mail_goes_over_tls_with_a_login_to_a_trusted_server_alone(form, tmp_path, settings, monkeypatch):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=(login.login, login.password) == (b"club@example.org", b"a/b#c"), handled=False)

    public, key = certificate(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(public, key)
    at_once = {"ssl_context": context, "auth_require_tls": False}
    tls = {"tls_context": context, "require_starttls": True} if "ssl" not in form else at_once
    with MailServer(authenticator=check, auth_required=True, **tls) as server:
        for name, value in locations.mail(form.format(f"club%40example.org:a%2Fb%23c@127.0.0.1:{server.port}")).items():
            setattr(settings, name, value)
        with pytest.raises(ssl.SSLCertVerificationError):
            send_mail("s", "unsafe", None, ["an@example.org"])
        monkeypatch.setenv("SSL_CERT_FILE", str(public))
        send_mail("s", "safe", None, ["an@example.org"])
        assert [mail.get_content().strip() for mail in server.received] == ["safe"]
