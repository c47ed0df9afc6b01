from datetime import timedelta

from django.db import models
from django.utils import timezone

DEFAULT_NAME = "Tiến Lên"


class SiteInfo(models.Model):
    """One row: what staff say of the site. Where one language is blank, the other stands in."""

    version = models.IntegerField(default=1)
    name = models.CharField(max_length=30, default=DEFAULT_NAME)
    contact = models.CharField(max_length=300, blank=True)
    about = models.TextField(blank=True)
    about_vi = models.TextField(blank=True)
    announcement = models.CharField(max_length=300, blank=True)
    announcement_vi = models.CharField(max_length=300, blank=True)
    announced_until = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    restored_to = models.DateTimeField(null=True, help_text="The moment of the backup.")
    backed_up_at = models.DateTimeField(null=True)
    backup_failure = models.TextField(blank=True, default="", help_text="Why the latest try failed.")

    class Meta:
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return self.name

    @property
    def backup_is_late(self) -> bool:
        return self.backed_up_at is not None and timezone.now() - self.backed_up_at > timedelta(hours=26)
