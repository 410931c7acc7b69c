"""Extraction by a language model. Nothing here calls one, or reads the database: `graphapp.workers.llm_call` does.

prompt      what the model is told, and the schema of its answer
answer      from the model's text to items of the right shape
grounding   from those items to the assertions and memories that the text bears out
labels      what an item is about, and the day that it speaks of
summary     the same steps for the summary of a session
"""
