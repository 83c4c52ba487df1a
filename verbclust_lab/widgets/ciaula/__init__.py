"""The CIAULA browser: a page over analysis/ciaula.py."""
