"""Any table file as rows of cells, with a role for each column."""
