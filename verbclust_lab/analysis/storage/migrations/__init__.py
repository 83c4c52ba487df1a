"""Each module puts what one version stored into the form of the next: format1, then format2."""
