import asyncio


def raise_if_cancelled() -> None:
    """For endless loops over Redis. In Python 3.11 the `wait_for` that redis-py sends with can drop a cancellation."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError
