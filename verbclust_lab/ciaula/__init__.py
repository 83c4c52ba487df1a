"""The incremental hierarchy of verb uses of Basili, Pazienza and Velardi (1993)."""
