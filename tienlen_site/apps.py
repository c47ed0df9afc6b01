from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "tienlen_site"

    def ready(self) -> None:
        from .staff.groups import make_groups

        post_migrate.connect(make_groups, sender=self)
