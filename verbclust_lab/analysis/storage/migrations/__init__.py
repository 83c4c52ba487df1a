"""Earlier stored formats, put into the present one."""
