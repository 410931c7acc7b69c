from shirube_site.environment import data_dir, database_settings, load_env, read_secret

env = load_env()
SHIRUBE_DATA_DIR = data_dir()
SECRET_KEY = read_secret("SHIRUBE_SECRET_KEY")
SHIRUBE_DATA_KEY = read_secret("SHIRUBE_DATA_KEY")
DATABASES = database_settings()
USE_TZ = True
