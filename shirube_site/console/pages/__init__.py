"""The console's pages and actions. Every module here is imported, and declares its own URLs: see `routing`."""
