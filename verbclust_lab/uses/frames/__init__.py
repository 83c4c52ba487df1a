"""From what was found in a sentence to a verb and a frame, under the user's choices.

``codings`` is what each use stores, and ``framing`` names its frame. ``particles`` joins separable
verbs, and ``valency`` serves ``obliques="arguments"``.
"""
