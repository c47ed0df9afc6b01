from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_keep_former_names")]

    operations = [migrations.RemoveField(model_name="user", name="former_name_key")]
