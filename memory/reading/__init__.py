"""The learned reader: which sentences of a turn are lasting, what they are about, and which facts they state.

It is a small head on the English encoder. `docs/model-card.md` describes it, and `training/` makes it.
"""
