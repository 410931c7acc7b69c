"""Import and export.

A reader turns a file into rows, `validation` holds them to the API's limits, and `importing` stores them in batches.
"""
