"""A worker. Its task processes import this module too, which is how they get the signal handlers in `celery`."""

from .start_up import lasting_objects

with lasting_objects():
    import django

    from tienlen_site.celery import app

    django.setup()

if __name__ == "__main__":
    app.start(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
