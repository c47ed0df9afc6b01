class Refusal(Exception):
    """A request that changes nothing, with its code from the protocol and any fields that explain it."""

    def __init__(self, code: str, **details: int | str) -> None:
        super().__init__(code)
        self.code = code
        self.details = details
