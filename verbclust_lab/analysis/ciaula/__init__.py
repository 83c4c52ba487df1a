"""The state of the CIAULA browser."""
