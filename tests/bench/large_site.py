"""A site of 100,000 players and 1,000,000 transfers, and what its pages, audit and exports cost.

    .venv/bin/python -m tests.bench.large_site FOLDER

FOLDER/data is built once (3.4 GB) and kept. Other benchmarks call `build(folder)`, then serve `Site(folder)`.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil

from tests.support.site import ROOT, Site

PLAYERS, TRANSFERS = 100_000, 1_000_000
DAYS = 30  # all of it falls within the overview's charts, which is their worst case
REGULAR = 1  # the id of a player who sits at one table in ten
LIVE_TABLES = 500
FAMILY = ("Nguyễn", "Trần", "Lê", "Phạm", "Võ", "Đặng")
GIVEN = ("An", "Bích", "Đức", "Hà", "Huy", "Linh", "Việt")


def build(folder, *, players=PLAYERS, transfers=TRANSFERS):
    """Make FOLDER/data unless it is there, in a process of its own so that the caller's settings do not matter."""
    data = Path(folder).resolve() / "data"
    stamp, size = data / "built.json", json.dumps([players, transfers])
    if not (stamp.exists() and stamp.read_text() == size):
        if (data / "tienlen.sqlite3").exists():
            raise SystemExit(f"{data} holds another site, or a half-built one. Remove it, or name another folder.")
        _in_the_site(data, f"_fill({players}, {transfers})")
        stamp.write_text(size)
    _in_the_site(data, "_migrate()")
    return data


def _in_the_site(data, call):
    """Run one of this module's functions with Django set up on `data`. Returns that process's resource usage."""
    own = {"TIENLEN_DATA_DIR": str(data), "TIENLEN_ENV_FILE": os.devnull, "DATABASE_URL": "", "REDIS_URL": ""}
    env = os.environ | own | {"DJANGO_SETTINGS_MODULE": "tienlen_site.settings"}
    code = f"import django; django.setup(); from tests.bench import large_site; large_site.{call}"
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", code], env=env, cwd=ROOT).pid, 0)
    if status:
        raise SystemExit(f"{call} failed")
    return usage


# Building


def _migrate():
    from tienlen_site.runtime import site

    site.migrate()


def _fill(players, transfers):
    from django.db import connection, transaction

    from staff import flows

    _migrate()
    with connection.cursor() as cursor:
        for pragma in ("journal_mode=OFF", "synchronous=OFF", "cache_size=-500000"):
            cursor.execute(f"PRAGMA {pragma}")
    with transaction.atomic():
        History(players, transfers).write()
    flows.fold()


def buy_in(stake):
    return 7 * stake


def _real_session(chance):
    """The last state and the records of a session that baselines played through the real steps."""
    from tables.bots import baseline
    from tables.engine.deal import Move
    from tables.engine.view import seat_view
    from tables.state import Player, TableState
    from tables.steps import Moment, Pace, play
    from tables.storage import records as stored_records

    moment, records = Moment(0, Pace(15_000, 0, 0)), []
    state = TableState(
        id="", status="playing", stake=0, rules="standard", private=False, seats=(Player(""),) * 4, next_secret=b""
    )
    while state.status == "playing":
        state = play.start_deal(state, moment, next_secret=chance.randbytes(32))
        while state.turn:
            cards = baseline.choose(seat_view(state.rule_set, state.deal, state.mover))
            state = play.act(state, moment, turn=state.turn.id, move=Move(state.mover, cards))
        records.append(json.dumps(stored_records.of_deal(state.deal_number, state.deal, state.shuffle)))
    return play.settle(state, moment, rating_changes={}), records


class History:
    """The rows that sign-ups and sessions would have left, written in bulk. The audit checks them."""

    MINT, HOUSE = 1, 2

    def __init__(self, players, transfers):
        self.players, self.transfers = players, transfers
        self.chance = random.Random(1)
        self.sessions = [_real_session(self.chance) for _ in range(60)]
        self.start = datetime.now(UTC) - timedelta(days=DAYS)
        self.accounts = [("mint", ""), ("house", "")]
        self.balances = defaultdict(int)
        self.users = []  # (id, name, wallet)
        self.made = 0
        self.pending = defaultdict(list)

    def write(self):
        while self.made < self.transfers:
            self.now = self.start + timedelta(days=DAYS) * self.made / self.transfers
            self.at = f"{self.now:%Y-%m-%d %H:%M:%S.%f}"
            # Everyone has signed up a little before the end, and adjustments make the count exact.
            if len(self.users) < min(self.players, 20 + 1.02 * self.players * self.made / self.transfers):
                self.sign_up()
            elif self.transfers - self.made < 8 or self.chance.random() < 0.01:
                self.adjust(self.chance.choice(self.users), 500)
            else:
                self.play()
            if self.chance.random() < 0.001:  # now and then, to bound memory
                self.flush()
        for pk, (kind, owner) in enumerate(self.accounts, 1):
            self.insert("ledger_account", id=pk, kind=kind, owner=owner, balance=self.balances[pk])
        self.flush()

    def sign_up(self):
        from accounts import names

        pk = len(self.users) + 1
        name, email = f"{self.chance.choice(FAMILY)} {self.chance.choice(GIVEN)} {pk}", f"player{pk}@example.org"
        wallet = self.account("wallet", str(pk))
        self.users.append((pk, name, wallet))
        self.insert(
            "accounts_user",
            id=pk,
            username=name,
            name_key=names.key(name),
            email=email,
            password="!" * 88,
            search_text=f"{names.plain(name)} {email}",
            wallet_id=wallet,
            is_staff=False,
            is_superuser=False,
            is_active=True,
            registered_at=self.at,
            last_seen=self.at,
        )
        self.transfer(f"welcome:{pk}", "welcome", self.MINT, wallet, 10_000)

    def adjust(self, user, amount):
        self.transfer(f"adjustment:{self.made}", "adjustment", self.MINT, user[2], amount, reason="Bù chip bị mất")

    def play(self):
        from msgspec.structs import replace

        from tables.services import ID_LETTERS
        from tables.state import Player, encode

        people = self.chance.sample(self.users, 4)
        if self.chance.random() < 0.1 and self.users[REGULAR - 1] not in people:
            people[0] = self.users[REGULAR - 1]
        if self.chance.random() < 0.1:
            people[2:] = [(None, "Bot", self.HOUSE)] * 2
        poorest = min((user for user in people if user[0]), key=lambda user: self.balances[user[2]])
        if self.balances[poorest[2]] < buy_in(100):
            self.adjust(poorest, 10_000)
            return
        stake = 1_000 if self.balances[poorest[2]] >= buy_in(1_000) and self.chance.random() < 0.2 else 100
        table = "".join(self.chance.choices(ID_LETTERS, k=10))
        escrow = self.account("escrow", table)
        state, records = self.chance.choice(self.sessions)
        seats = tuple(Player(name, pk, None if pk else "easy") for pk, name, _ in people)
        state = replace(state, id=table, stake=stake, seats=seats, ended_at=int(self.now.timestamp() * 1000))
        self.insert(
            "tables_table",
            id=table,
            version=state.version,
            status="settled",
            stake=stake,
            rules=state.rules,
            private=False,
            quick=True,
            escrow_id=escrow,
            state=encode(state),
            created_at=self.at,
            ended_at=self.at,
        )
        for number, (record, winner) in enumerate(zip(records, state.session.winners, strict=True), 1):
            self.insert("tables_finisheddeal", table_id=table, number=number, winner=winner, record=record)
        for seat, (_, _, wallet) in enumerate(people):
            self.transfer(f"buy_in:{table}:{seat}:{seat + 1}", "buy_in", wallet, escrow, buy_in(stake), table)
        for seat, (pk, _, wallet) in enumerate(people):
            net = stake * state.points[seat]
            self.insert(
                "tables_seat",
                table_id=table,
                number=seat,
                user_id=pk,
                bot="" if pk else "easy",
                occupied=False,
                held=0,
                seen_at=0,
                deals=len(records),
                wins=state.session.wins(seat),
                net=net,
                won=seat == state.winner,
            )
            for payee in range(4):
                if (lead := state.session.wins(payee) - state.session.wins(seat)) > 0:
                    self.insert("tables_netpayment", table_id=table, payer=seat, payee=payee, chips=stake * lead)
            if amount := buy_in(stake) + net:
                self.transfer(f"payout:{table}:{seat}", "payout", escrow, wallet, amount, table)

    def account(self, kind, owner):
        self.accounts.append((kind, owner))
        return len(self.accounts)

    def transfer(self, key, kind, source, target, amount, table="", reason=""):
        self.made += 1
        self.balances[source] -= amount
        self.balances[target] += amount
        self.insert(
            "ledger_transfer",
            id=self.made,
            key=key,
            kind=kind,
            source_id=source,
            target_id=target,
            amount=amount,
            source_balance=self.balances[source],
            target_balance=self.balances[target],
            at=self.at,
            table=table,
            reason=reason,
        )

    def insert(self, into, /, **row):
        self.pending[into, tuple(row)].append(tuple(row.values()))

    def flush(self):
        from django.apps import apps
        from django.db import connection

        fields = {model._meta.db_table: model._meta.concrete_fields for model in apps.get_models()}
        for (into, given), rows in self.pending.items():
            rest = [field for field in fields[into] if field.column not in given and not field.primary_key]
            defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
            columns = [*given, *(field.column for field in rest)]
            listed, places = ", ".join(f'"{column}"' for column in columns), ", ".join("?" * len(columns))
            statement = f"INSERT INTO {into} ({listed}) VALUES ({places})"
            connection.connection.executemany(statement, (row + defaults for row in rows))
        self.pending.clear()


# Measuring


def _signed_in(user):
    from django.test import Client

    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def _manager():
    from django.contrib.auth.models import Group

    from accounts.models import User

    User.objects.filter(pk=2).update(is_staff=True)
    manager = User.objects.get(pk=2)
    manager.groups.set(Group.objects.filter(name="Managers"))
    return manager


def _pages():
    """Through all of Django, in this process, so that queries and CPU time can be counted."""
    from django.db import connection, transaction
    from django.test.utils import CaptureQueriesContext

    from accounts.models import User
    from accounts.services import create_guest
    from staff.models import StaffAction
    from tables import services
    from tables.models import Table
    from tienlen_site.runtime import assets

    assets.collect_if_changed()
    regular, table = User.objects.get(pk=REGULAR), Table.objects.filter(status="settled").earliest("created_at")
    first_day, last_day = table.created_at.date(), (table.created_at + timedelta(days=DAYS)).date()
    users, transfers, tables = "/admin/accounts/user/", "/admin/ledger/transfer/", "/admin/tables/table/"
    staff_pages = {
        "overview": "/admin/",
        "players": users,
        "players, searched": f"{users}?q=nguyen+duc+77",
        "players, by balance": f"{users}?o=2",
        "players, by balance, middle page": f"{users}?o=2&p=1000",
        "players, by balance, last page": f"{users}?o=2&p=2000",
        "players, suspended": f"{users}?show=suspended",
        "the regular's page": f"{users}{REGULAR}/change/",
        "the regular's page, oldest lines": f"{users}{REGULAR}/change/?p=100000",
        "adjustment form": f"{users}{REGULAR}/adjust/",
        "transfers": transfers,
        "transfers, last page": f"{transfers}?p=200",
        "transfers of the regular": f"{transfers}?player={regular.email}",
        "the regular's welcome": f"{transfers}?player={regular.email}&kind=welcome",
        "the regular's payouts": f"{transfers}?player={regular.email}&kind=payout",
        "transfers of a month": f"{transfers}?since={first_day}&until={last_day}",
        "the regular's month": f"{transfers}?player={regular.email}&since={first_day}",
        "payouts of a month": f"{transfers}?kind=payout&since={first_day}",
        "transfers of the first day": f"{transfers}?until={first_day}",
        "payouts of the first day": f"{transfers}?kind=payout&until={first_day}",
        "payouts of the last day": f"{transfers}?kind=payout&since={last_day}",
        "a transfer": f"{transfers}500/change/",
        "tables": tables,
        "tables, last page": f"{tables}?p=200",
        "tables, settled": f"{tables}?status=settled",
        "tables, settled at 100": f"{tables}?status=settled&stake=100",
        "tables, at a stake that none has": f"{tables}?stake=10000",
        "tables, by rules that none has": f"{tables}?rules=southern",
        "tables of the regular": f"{tables}?player={regular.email}",
        "a table": f"{tables}{table.pk}/change/",
        "chip flows": "/admin/tienlen_site/pairflow/",
        "chip flows of new accounts": "/admin/tienlen_site/pairflow/?days=1",
        "audits": "/admin/tienlen_site/auditrun/",
        "staff log": "/admin/tienlen_site/staffaction/",
    }
    player_pages = {"lobby": "/", "the regular's statement": "/me/statement/", "the same by API": "/api/me/statement/"}

    with transaction.atomic():
        manager = _manager()
        for _ in range(LIVE_TABLES):
            guest = create_guest()
            services.call_bots(guest, services.create(guest, stake=0, rules="standard", private=False).id, "easy")
        lines = (StaffAction(staff=manager, kind="suspend", player_id=3 + n % 10) for n in range(10_000))
        StaffAction.objects.bulk_create(lines)
        print(f"{'page (median of 5)':36} wall ms  CPU ms  queries")
        for client, pages in ((_signed_in(manager), staff_pages), (_signed_in(regular), player_pages)):
            for name, url in pages.items():
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(url).status_code == 200, url
                count, runs = len(queries), [_timed(client.get, url) for _ in range(5)]
                wall, cpu = (1000 * statistics.median(column) for column in zip(*runs, strict=True))
                print(f"{name:36} {wall:7.0f} {cpu:7.0f} {count:8}", flush=True)
        transaction.set_rollback(True)


def _timed(function, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    function(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu


def _audit():
    from tienlen_site.maintenance import audit

    run = audit.run_and_keep()
    assert not run.fault_count, run.faults


def _sign_in(file):
    Path(file).write_text(_signed_in(_manager()).cookies["sessionid"].value)


def measure_audit(data):
    started = time.perf_counter()
    usage = _in_the_site(data, "_audit()")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    _report("audit", time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def measure_exports(data):
    """On the real `serve`, started afresh for each, as the whole web process's peak."""
    cookie = data / "bench-session"
    _in_the_site(data, f"_sign_in({str(cookie)!r})")
    for name, path, encoding, stalls in (
        ("balances", "accounts/user/export/", "gzip", False),
        ("transfers", "ledger/transfer/export/", "gzip", False),
        ("transfers by date, stalled client", "ledger/transfer/export/?since=2020-01-01", "gzip", True),
        ("transfers, stalled client, no gzip", "ledger/transfer/export/", "identity", True),
    ):
        with Site(data.parent) as site:
            web, headers = site.children("daphne")[0], {"Accept-Encoding": encoding}
            headers["Cookie"] = f"sessionid={cookie.read_text()}"
            started, cpu, idle = time.perf_counter(), _cpu(web), web.memory_info().rss
            peak, lines = idle, 0
            with httpx.stream("GET", f"{site.url}/admin/{path}", headers=headers, timeout=120) as response:
                response.raise_for_status()
                # A stalled client reads nothing until the server has gone quiet.
                while stalls and web.cpu_percent(interval=1) > 10:
                    peak = max(peak, web.memory_info().rss)
                for part in response.iter_bytes():
                    lines += part.count(b"\n")
                    peak = max(peak, web.memory_info().rss)
            note = f"  ({lines - 1:,} rows; {idle / 1e6:.0f} MB before)"
            _report(f"export of {name}", time.perf_counter() - started, _cpu(web) - cpu, peak / 1e6, note)
    cookie.unlink()


def _cpu(process):
    return sum(process.cpu_times()[:2])


def _report(name, wall, cpu, peak, note=""):
    print(f"{name:46} {wall:5.1f} s wall {cpu:5.1f} s CPU {peak:4.0f} MB{note}", flush=True)


def main():
    parts = {"audit": measure_audit, "pages": lambda data: _in_the_site(data, "_pages()"), "exports": measure_exports}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    data = build(options.folder)
    print(f"{psutil.cpu_count()} cores, load {os.getloadavg()[0]:.1f}", flush=True)
    for name, measure in parts.items():
        if options.only in (None, name):
            measure(data)


if __name__ == "__main__":
    main()
