"""Breaks a real site again and again during paid sessions and a gathering, then checks what clients saw and own.

Each table and the gathering has a watcher who reads far too slowly.

python -m tests.faults.chaos --kills 200 --seed 1 --database postgresql
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.programs import wait_for
from tests.support.site import Site, is_my_turn, simple_move

from . import books
from .outages import Outages, own_postgres
from .players import PATIENCE_SECONDS, Club, Party, ask, open_table, play
from .slow_readers import slow_reader
from .witness import Witness

# How often each comes in a round of the long run.
KILLS = {"web_killed": 2, "worker_killed": 2, "redis_killed": 3, "postgresql_killed": 2, "all_killed": 1}
HOLD_UPS = {"worker_paused": 1, "database_locked": 1, "database_full": 1, "expert_hung": 1}
NOTHING_IS_STORED = ("postgresql_killed", "database_locked", "database_full")
TARGET_SECONDS = 5


class Resumed(NamedTuple):
    """Seconds from a part's coming back."""

    play: float  # until every table had moved, and a bot had answered a person
    payout: float  # until bots had then played a deal to its end, and a task had settled the table


class Report(NamedTuple):
    times: dict[str, list[Resumed]]
    sessions: int
    moves: int


def faults_on(database):
    left_out = set() if database == "postgresql" else {"postgresql_killed"}
    if database == "sqlite" and not hasattr(psutil.Process, "rlimit"):
        left_out.add("database_full")  # only Linux lets one process limit another's files
    return [fault for fault in KILLS | HOLD_UPS if fault not in left_out]


def plan(kills, database, dice):
    """Shuffled rounds, up to a number of kills. The faults that kill nothing come on top."""
    one_round = [fault for fault in faults_on(database) for _ in range((KILLS | HOLD_UPS)[fault])]
    faults = []
    while True:
        for fault in dice.sample(one_round, len(one_round)):
            if sum(each in KILLS for each in faults) == kills:
                return faults
            faults.append(fault)


def run(folder, database, faults, dice, say=lambda line: None):
    with ExitStack() as stack:
        postgres = stack.enter_context(own_postgres()) if database == "postgresql" else None
        site = stack.enter_context(Site(folder, **({"DATABASE_URL": postgres.url} if postgres else {})))
        outages, prober = Outages(site, postgres), site.guest()
        parties = _parties(site, dice)
        threads = stack.enter_context(ThreadPoolExecutor(len(parties)))
        playing = [threads.submit(party.run) for party in parties]
        for party in parties:
            stack.callback(party.abandoned.set)
            stack.callback(party.last_session.set)

        slow_reads = [stack.enter_context(slow_reader(site, party.socket_path)) for party in parties]

        def all_have_moved(since):
            for each in playing:
                if each.done():
                    each.result()
            return all(party.progress > progress for party, progress in zip(parties, since, strict=True))

        times = defaultdict(list)
        for number, fault in enumerate(faults, 1):
            if fault == "expert_hung":
                outages.wait_for_the_expert()  # first, or its loading would use up the held turn
            witness = _hold_a_turn(prober)
            with closing(prober.socket(witness.table_id)) as socket:
                held = socket.until(is_my_turn)
                time.sleep(dice.uniform(0, 0.2))
                with getattr(outages, fault)():
                    if fault in NOTHING_IS_STORED:
                        socket.move()
                        assert socket.receive("error", seconds=PATIENCE_SECONDS)["code"] == "unavailable"
                        assert socket.state["turn"]["id"] == held["turn"]["id"], "a move that failed was shown"
                    elif fault == "worker_paused":
                        time.sleep(dice.uniform(1, 4))  # on either side of the gap that heartbeats notice
            since = [party.progress for party in parties]
            _take_the_held_turn(prober, witness, held["turn"]["id"])
            wait_for(lambda since=since: all_have_moved(since), PATIENCE_SECONDS)
            play_seconds = time.monotonic() - outages.back_at
            _leave_and_see_it_settled(prober, witness)
            times[fault].append(Resumed(play_seconds, time.monotonic() - outages.back_at))
            say(f"{number}/{len(faults)} {fault}: play {play_seconds:.1f} s, payout {times[fault][-1].payout:.1f} s")

        for party in parties:
            party.last_session.set()
        for each in playing:
            each.result()
        moves = sum(party.check() for party in parties)
        assert all(slow_reads), "a slow reader never got in"
        books.check_audit(site)
        return Report(times, sum(len(party.sessions) for party in parties), moves)


def _parties(site, dice):
    def people(count):
        return [site.player() for _ in range(count)], random.Random(dice.random())

    return [
        Party(*people(4), rules="standard"),
        Party(*people(4), rules="southern", leaver=True),
        Party(*people(6), rules="southern", scoring="places"),  # two more, as a run of bad luck can ruin one
        Club(*people(6)),
    ]


def _hold_a_turn(prober):
    """A table of easy bots that waits for the prober, so that each fault meets a person who is about to move."""
    witness = Witness(open_table(prober))
    ask(prober, "POST", f"/api/tables/{witness.table_id}/bots/", level="easy")
    play(prober, witness, simple_move, is_my_turn)
    return witness


def _take_the_held_turn(prober, witness, turn):
    first = play(prober, witness, simple_move, lambda state: True)
    assert is_my_turn(first), "an outage cost a turn"
    assert first["turn"]["id"] == turn, "an outage cost a turn"
    play(prober, witness, simple_move, lambda state: state["turn"] and state["turn"]["id"] > turn + 1)


def _leave_and_see_it_settled(prober, witness):
    ask(prober, "POST", f"/api/tables/{witness.table_id}/leave/")
    play(prober, witness, simple_move, lambda state: state["status"] == "settled")
    witness.check(ask(prober, "GET", f"/api/tables/{witness.table_id}/record/")["deals"])


def table(report):
    lines = [
        f"| fault | times | play: median | worst | over {TARGET_SECONDS} s | payout: median | worst |",
        "|---|---|---|---|---|---|---|",
    ]
    for fault in filter(report.times.__contains__, KILLS | HOLD_UPS):
        plays, payouts = zip(*report.times[fault], strict=True)
        cells = [f"{summary(times):.1f} s" for times in (plays, payouts) for summary in (statistics.median, max)]
        cells.insert(2, str(sum(seconds > TARGET_SECONDS for seconds in plays)))
        lines.append(f"| {fault.replace('_', ' ')} | {len(plays)} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    options = parser.parse_args()
    dice = random.Random(options.seed)
    folder = Path(tempfile.mkdtemp(prefix="tienlen-chaos-"))
    print(f"The site's log is {folder / 'log'}", file=sys.stderr)
    faults = plan(options.kills, options.database, dice)
    report = run(folder, options.database, faults, dice, lambda line: print(line, file=sys.stderr, flush=True))
    print(table(report))
    print(f"\n{options.kills} kills on {options.database}, seed {options.seed}:", end=" ")
    print(f"{report.sessions} sessions and {report.moves} moves. Every check passed.")


if __name__ == "__main__":
    main()
