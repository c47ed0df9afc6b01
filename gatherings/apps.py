from django.apps import AppConfig


class GatheringsConfig(AppConfig):
    name = "gatherings"

    def ready(self) -> None:
        from tables.web import refusals

        from . import receivers  # noqa: F401
        from .web.labels import REFUSALS

        refusals.MESSAGES.update(REFUSALS)
