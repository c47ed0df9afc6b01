from django.conf import settings
from django.db import models
from django.utils import timezone


class Invitation(models.Model):
    """To a table, or else to a gathering."""

    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    to = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    table = models.ForeignKey("tables.Table", models.CASCADE, null=True, related_name="+")
    gathering = models.ForeignKey("gatherings.Gathering", models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        app_label = "tienlen_site"  # under which it was first stored
        default_permissions = ()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"
