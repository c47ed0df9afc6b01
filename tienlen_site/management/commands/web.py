from . import serve


class Command(serve.Command):
    help = "Migrate, then run web processes alone. Needs REDIS_URL, and a worker somewhere."
    runs_worker = False
