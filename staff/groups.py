"""The two ready-made groups. A permission that is listed here reaches its group at the next `migrate`."""

from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.contrib.auth.management import create_permissions

SUPPORT, MANAGERS = "Support", "Managers"
SUPERUSERS = "Superuser"  # a role, and no group

READING = (
    "accounts.view_case",
    "accounts.view_user",
    "gatherings.view_gathering",
    "ledger.view_transfer",
    "plumbing.view_siteinfo",
    "tables.view_table",
    "tienlen_site.view_auditrun",
    "tienlen_site.view_pairflow",
    "tienlen_site.view_staffaction",
)
ACTING = (
    "accounts.adjust_balance",
    "accounts.export_chips",
    "accounts.moderate",
    "accounts.reset_password",
    "accounts.suspend_user",
    "gatherings.manage_gathering",
    "plumbing.change_siteinfo",
    "tables.stop_table",
)
PERMISSIONS = {SUPPORT: READING, MANAGERS: READING + ACTING}


def make_groups(*, apps: Apps = installed_apps, **signal: Any) -> None:
    try:
        groups, permissions = (apps.get_model("auth", name).objects for name in ("Group", "Permission"))
    except LookupError:  # migrated only part of the way
        return
    # Django makes each app's permissions in the order of INSTALLED_APPS, where this app comes first.
    for config in installed_apps.get_app_configs():
        create_permissions(config, verbosity=0, apps=apps)
    known = permissions.values_list("content_type__app_label", "codename", "pk")
    ids = {f"{app}.{codename}": pk for app, codename, pk in known}
    for name, wanted in PERMISSIONS.items():
        groups.get_or_create(name=name)[0].permissions.set(ids[each] for each in wanted if each in ids)
