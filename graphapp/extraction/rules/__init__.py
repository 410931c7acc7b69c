"""Extraction by rule, in English and Portuguese: work, software, and wording whose logic a small model gets wrong.

    tokens      text to sentences, each in one language (`spelling` puts slang, slips and stumbles right)
    mood        which words are asserted, not asked, supposed or planned
    clauses     a sentence to statements, each found from its verb
    matching    which relation a verb states: the templates of `wording/*/rules/` (see `templates`)
    subjects    who or what it is said of
    phrases     the names and lists that fill a template (`readers` has each kind, `nouns` finds where one ends)
    focus       who a pronoun means (`referents` finds what is named in passing, and who is being quoted)
    answers     short answers to a question
    dialogue    statements to claims, turn by turn (`binding` makes those of one statement)
    vetoes      where the learned reader must leave a liking, home, job or name to the rules

The code holds no wording. To teach a new way of saying something, add a template under `rules/`; to stop a word from
being taken for a name, add it to `vocabulary.yaml`.
"""
