"""A worker. Each of its task processes imports this module too."""

from .start_up import lasting_objects

with lasting_objects():
    import django

    from tienlen_site.celery import app

    django.setup()

if __name__ == "__main__":
    app.start(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
