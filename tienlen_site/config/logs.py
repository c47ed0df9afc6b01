import logging

# Bad requests and outages are expected. A traceback in the log should always mean a bug.
EXPECTED = ("django.security", "celery.worker.consumer", "kombu")


class WithoutTraceback(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.startswith(EXPECTED) or getattr(record, "status_code", 500) < 500:
            record.exc_info = record.exc_text = None
        # The health check's answer says all there is to say, and is asked for every second.
        return getattr(getattr(record, "request", None), "path", None) != "/healthz" or record.exc_info is not None
