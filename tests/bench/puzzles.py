"""python -m tests.bench.puzzles: the CPU that answering a puzzle's move takes, with nothing remembered.

For every shipped puzzle it times every legal move at every turn of the best line, with the refutation of a wrong one.
"""

import os
import time

import django


def answers(puzzle):
    from practice.puzzles import playing, proof
    from tables.engine.solver import Solver

    guide, line = Solver(puzzle.rules, puzzle.ending), []
    for ending, best in list(proof.own_turns(guide, puzzle.ending)):
        for move in guide.moves(ending):
            began = time.thread_time()
            with playing.solving(puzzle) as solver:
                progress = playing.follow(puzzle, solver, [*line, move])
                if progress.status == "failed":
                    list(solver.line(progress.ending))
            yield 1000 * (time.thread_time() - began), solver.positions
        line.append(best)


def main():
    from practice.puzzles import catalogue
    from tables.engine.rules import RULE_SETS

    for name in RULE_SETS:
        timed = sorted(each for puzzle in catalogue.of_rules(name).values() for each in answers(puzzle))
        median, p99, worst = (timed[round(share * (len(timed) - 1))][0] for share in (0.5, 0.99, 1))
        most = max(positions for _, positions in timed)
        print(f"{name}: {len(timed)} moves, median {median:.1f} ms, p99 {p99:.0f}, worst {worst:.0f}; {most} positions")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()
