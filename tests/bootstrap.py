"""A pytest plugin that runs before Django's settings load, so that tests never touch a real installation."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

for name in [name for name in os.environ if name.startswith(("SHIRUBE_", "OPENAI_"))]:
    del os.environ[name]

# Set to empty rather than removed, or a developer's .env would fill them in.
for name in ("DATABASE_URL", "SHIRUBE_ADMIN_DATABASE_URL", "REDIS_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ[name] = ""

os.environ["SHIRUBE_DATA_DIR"] = tempfile.mkdtemp(prefix="shirube-test-")
atexit.register(shutil.rmtree, os.environ["SHIRUBE_DATA_DIR"], ignore_errors=True)

# The tests start dozens of Python processes, each of which would compile the same source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# At the default of 700, the collector keeps walking the objects that the imports and the tests leave alive.
gc.set_threshold(50_000, 20, 100)
