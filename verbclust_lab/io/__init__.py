"""Users' tables and lexicons in; saved analyses and exports out."""
