"""The pages that belong to a login and to no tenant. Most of them are public."""
