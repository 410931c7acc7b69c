from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("shirube_site", "0003_holds")]

    operations = [migrations.AddField(model_name="run", name="recalled", field=models.JSONField(null=True))]
