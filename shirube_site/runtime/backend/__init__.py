"""Django's PostgreSQL backend, for a server that can restart, freeze or vanish."""
