"""Tables of counts or ratings as VerbData."""
