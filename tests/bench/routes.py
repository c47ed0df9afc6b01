"""What each route that a stranger may repeat costs the web process, with 100 open tables and a gathering of 64.

python -m tests.bench.routes
"""

import tempfile

from tests.support.site import Site

TIMES = 40
PAGES = (
    "rules/ learn/ fairness/ watch/ leaderboard/ gatherings/ about/ privacy/ accounts/login/ accounts/signup/ nowhere/"
)
FILES = "offline/ bot.py robots.txt sitemap.xml manifest.webmanifest healthz api/docs api/openapi.json api/me/"


def paths(site):
    player, guests = site.player(), [site.guest() for _ in range(100)]
    table = player.post("/api/tables/", rules="southern", scoring="places", length=12, private=True)["id"]
    player.post(f"/api/tables/{table}/bots/", level="easy")
    player.socket(table).play_on()
    gathering = player.post("/api/gatherings/", name="Tết", public=True)["id"]
    for number, guest in enumerate(guests):
        guest.post("/api/tables/")
        if number < 63:
            guest.post(f"/api/gatherings/{gathering}/join/")
    under = {
        "": ["", *PAGES.split(), *FILES.split(), "api/tables/", "api/tables/?limit=100"],
        f"tables/{table}/": ["", "deals/", "deals/1/"],
        f"api/tables/{table}/": ["", "record/"],
        f"gatherings/{gathering}/": ["", "rounds/", "standings.csv", "qr.svg"],
        f"api/gatherings/{gathering}/": [""],
        f"players/{player.name}/": [""],
        f"api/players/{player.name}/": [""],
    }
    return [f"/{start}{end}" for start, ends in under.items() for end in ends]


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        [web], stranger, costs = site.children("daphne"), site.stranger(), {}
        stranger.http.headers["Accept-Language"] = "vi"
        for path in paths(site):
            status, before = stranger.send("GET", path).status_code, sum(web.cpu_times()[:2])
            for _ in range(TIMES):
                stranger.send("GET", path)
            costs[f"{status} {path}"] = 1000 * (sum(web.cpu_times()[:2]) - before) / TIMES
    for path in sorted(costs, key=costs.get, reverse=True):
        print(f"{costs[path]:6.1f} ms  {path}")


if __name__ == "__main__":
    main()
