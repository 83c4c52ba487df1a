"""Contextual vectors for uses, from a Hugging Face model. It needs the extra "encoder".

Read encoding (which uses get a vector), loading (the model), model (a verb's window and its
vector) and cache (the vectors kept on disk).
"""
