"""What challenges do about their tables."""

from typing import Any

from django.dispatch import receiver
from django.template.response import TemplateResponse

from tables.signals import preset_table_asked_for, table_page_opened, table_settled

from .challenges import comparison, selectors, services
from .models import Challenge

table_settled.connect(services.score)
preset_table_asked_for.connect(selectors.has_finished)


@receiver(table_page_opened)
def extend_the_page(table_id: str, response: TemplateResponse, **signal: Any) -> None:
    """A challenge's table leads to its result, and for anyone else to the same cards."""
    context = response.context_data or {}
    challenges = Challenge.objects.filter(entries__table=table_id).defer("par_deals")
    if context.get("is_preset") and (challenge := challenges.first()):
        response.template_name = "practice/challenge_table.html" if "setup" in context else "practice/sealed.html"
        response.context_data = context | {"challenge": challenge, "title": comparison.title_of(challenge)}
