"""What /api/docs says beyond the routes' own shapes: an introduction, and each route's refusals."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema

from plumbing.refusal import Refusal
from tables.web.schemas import ExportedDeal

INTRODUCTION = Path(__file__).with_name("api_introduction.md")
MEANINGS = {
    "bad_request": "a field is wrong, and `message` says which",
    "login_required": "the route needs a sign-in, or the token does not work",
    "csrf_failed": "a POST with cookies lacks the right `X-CSRFToken`",
    "account_required": "a guest may not",
    "not_seated": "the caller has no seat there, or is no member",
    "not_found": "there is no such thing",
    "already_seated": "the caller is at another table, which `table` usually names",
    "insufficient_balance": "the buy-in needs `missing` more chips",
    "table_full": "there is no room",
    "not_eligible": "this caller may not, or not now; `why` and `message` give the reason",
    "not_your_turn": "it is another seat's turn",
    "rate_limited": "try again after `Retry-After` seconds",
    "unavailable": "the database failed, or the site is too busy; read the state before trying again",
}
FIELDS = {
    "message": "string",
    "why": "string",
    "table": "string",
    "missing": "integer",
    "reason": "string",
    "until": "string",
    "retry_after": "integer",
}


class DescribedAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._schema

    @cached_property
    def _schema(self) -> OpenAPISchema:
        """Making it costs as much as twenty pages."""
        schema = super().get_openapi_schema()
        schema["info"]["description"] = INTRODUCTION.read_text(encoding="utf-8")
        exported = ExportedDeal.model_json_schema(ref_template="#/components/schemas/{model}")
        del exported["$defs"]  # those of a record, which the page has already
        schema["components"]["schemas"][ExportedDeal.__name__] = exported
        for path, methods in schema["paths"].items():
            for method, route in methods.items():
                route["responses"] |= _answers(_codes(path, method, route))
        return schema


def _codes(path: str, method: str, route: dict[str, Any]) -> list[str]:
    applies = {
        "bad_request": method == "post" or route["parameters"],
        "login_required": True,
        "csrf_failed": method == "post",
        "not_found": "{" in path,
        "unavailable": True,
    }
    own = route.pop("x-refusals", ())
    return [code for code in MEANINGS if applies.get(code) or code in own]


def _answers(codes: list[str]) -> dict[int, dict[str, Any]]:
    by_status = defaultdict(list)
    for code in codes:
        by_status[Refusal(code).status].append(code)
    return {
        status: {
            "description": "\n".join(f"- `{code}`: {MEANINGS[code]}" for code in alike),
            "content": {"application/json": {"schema": _shape(alike)}},
        }
        for status, alike in sorted(by_status.items())
    }


def _shape(codes: list[str]) -> dict[str, Any]:
    fields = {"code": {"type": "string", "enum": codes}} | {name: {"type": kind} for name, kind in FIELDS.items()}
    return {"type": "object", "properties": fields, "required": ["code", "message"]}
