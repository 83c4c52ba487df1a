"""Views for JupyterLab and Voila."""
