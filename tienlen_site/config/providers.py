"""The sites through which people may sign in."""

from typing import Any

from .environment import Environment, SettingError

# A browser holds a form's redirect to the content security policy.
ORIGINS = {"google": "https://accounts.google.com", "facebook": "https://*.facebook.com"}


# allauth's defaults ask an expired version for fields that Facebook has dropped, and for an address that is not kept.
OPTIONS: dict[str, dict[str, Any]] = {
    "facebook": {"VERSION": "v27.0", "FIELDS": ["id", "name"], "SCOPE": ["public_profile"]}
}


def with_keys(env: Environment) -> dict[str, dict[str, Any]]:
    """allauth's settings for each whose keys are set."""
    found = {}
    for name in ORIGINS:
        names = [f"TIENLEN_{name.upper()}_{part}" for part in ("ID", "SECRET")]
        client_id, secret = map(env.text, names)
        if bool(client_id) != bool(secret):
            raise SettingError(f"Set both {names[0]} and {names[1]}, or neither.")
        if client_id:
            found[name] = {"APPS": [{"client_id": client_id, "secret": secret}], **OPTIONS.get(name, {})}
    return found
