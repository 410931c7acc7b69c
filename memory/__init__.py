import django_stubs_ext

# Lets fields and managers take type parameters at run time.
django_stubs_ext.monkeypatch()
