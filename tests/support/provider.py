"""A stand-in for Google and Facebook on loopback. It vouches for whichever `person` the test has set."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from allauth.socialaccount.providers.facebook import flows as facebook_flows
from allauth.socialaccount.providers.facebook.views import FacebookOAuth2Adapter
from allauth.socialaccount.providers.google.views import GoogleOAuth2Adapter


class Answers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = {"access_token": "token"} if self.path.startswith("/token") else self.server.person
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), Answers)
        url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for adapter in (GoogleOAuth2Adapter, FacebookOAuth2Adapter):
            monkeypatch.setattr(adapter, "authorize_url", f"{url}/authorize")
            monkeypatch.setattr(adapter, "access_token_url", f"{url}/token")
        monkeypatch.setattr(GoogleOAuth2Adapter, "identity_url", f"{url}/me")
        monkeypatch.setattr(facebook_flows, "GRAPH_API_URL", url)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def sign_in(self, client, site="google", *, uid="1", email="duc@example.org", proven=True, hosted=True, **form):
        self.person = {"id": uid, "email": email, "verified_email": proven}
        self.person |= {"hd": email.partition("@")[2]} if hosted else {}
        self.person |= {"given_name": "Trần", "family_name": "Đức"} if site == "google" else {"name": "Trần Đức"}
        asked = parse_qs(urlsplit(client.post(f"/accounts/{site}/login/", form).url).query)
        return client.get(asked["redirect_uri"][0], {"code": "code", "state": asked["state"][0]}, follow=True)
