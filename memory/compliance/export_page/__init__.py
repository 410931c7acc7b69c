"""An export as a page for the person to read. It is made from the export's JSON alone, and so shows no more.

Every sentence is in `wording/`, in one file for each language.
"""
