"""A pytest plugin that runs before Django's settings load, so that tests never touch a real installation."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("SHIRUBE_", "OPENAI_"))]:
    del os.environ[name]

# Set to empty rather than removed, or a developer's .env would fill them in.
for name in ("DATABASE_URL", "SHIRUBE_ADMIN_DATABASE_URL", "REDIS_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ[name] = ""

os.environ["SHIRUBE_DATA_DIR"] = tempfile.mkdtemp(prefix="shirube-test-")
atexit.register(shutil.rmtree, os.environ["SHIRUBE_DATA_DIR"], ignore_errors=True)
