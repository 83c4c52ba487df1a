"""Text or CoNLL-U to verb occurrences, and those to frames, arguments and roles."""
