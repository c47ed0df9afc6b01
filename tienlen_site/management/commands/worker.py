from . import serve


class Command(serve.Command):
    help = "Migrate, then run the worker alone: the clock, bots and payouts. Needs REDIS_URL."
    runs_web = False
