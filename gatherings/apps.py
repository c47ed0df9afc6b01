from django.apps import AppConfig


class GatheringsConfig(AppConfig):
    name = "gatherings"

    def ready(self) -> None:
        from tables.signals import table_settled
        from tables.web import refusals

        from .rounds import score
        from .web.words import REFUSALS

        table_settled.connect(score)
        refusals.MESSAGES.update(REFUSALS)
