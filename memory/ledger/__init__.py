"""The record, outside the database, of the changes that restoring an older backup must not undo.

A change adds a row to the database in its own transaction (`entries`), and that row is copied to a file after the
commit (`lines`). So a backup holds the rows of exactly those changes that it includes. A restore makes the file's other
changes again, in the order of their numbers: see `memory.compliance.replay`. No clock has a say in either.
"""
