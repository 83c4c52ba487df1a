"""An analysis as files for other programs."""
