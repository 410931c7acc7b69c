"""Everything about one person, or about the shared scope. Each tab has a module."""
