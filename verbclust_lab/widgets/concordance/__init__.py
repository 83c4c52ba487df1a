"""The lines behind a figure, in a sheet over either widget, and their labelling with senses."""
