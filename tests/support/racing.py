from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from plumbing.refusal import Refusal


def race(*calls):
    """Start the calls together, each with its own connection. Gives each one's result, or its refusal's code."""
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            return call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
