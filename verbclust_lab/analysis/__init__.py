"""An analysis in progress, with no widgets in it: its state, its explanations and its files."""
