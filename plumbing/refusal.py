STATUSES = {
    "bad_request": 400,
    "login_required": 401,
    "csrf_failed": 403,
    "account_required": 403,
    "not_seated": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "rate_limited": 429,
    "unavailable": 503,
}
CONFLICT = 409


class Refusal(Exception):
    """A request that changes nothing, with its code from the protocol and any fields that explain it."""

    def __init__(self, code: str, **details: int | str) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    @property
    def status(self) -> int:
        """In HTTP."""
        return STATUSES.get(self.code, CONFLICT)
