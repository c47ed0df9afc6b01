from django.db import models
from django.utils import timezone


class AuditRun(models.Model):
    at = models.DateTimeField(default=timezone.now, db_index=True)
    fault_count = models.IntegerField()
    faults = models.JSONField(help_text="The first hundred.")

    class Meta:
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Audit of {self.at:%Y-%m-%d %H:%M}"
