"""What gatherings do about their tables."""

from typing import Any

from django.dispatch import receiver
from django.http import HttpRequest
from django.template.response import TemplateResponse

from tables.signals import table_page_opened, table_settled

from . import rounds
from .web import serializers

table_settled.connect(rounds.score)


@receiver(table_page_opened)
def extend_the_page(request: HttpRequest, table_id: str, response: TemplateResponse, **signal: Any) -> None:
    """A round's table has the gathering's chat, and leads back to it."""
    if gathering := serializers.behind_table(table_id, request.user.pk):
        response.template_name = "gatherings/table.html"
        response.context_data = {**(response.context_data or {}), "gathering": gathering}
