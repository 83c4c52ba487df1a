"""The incremental hierarchy of verb uses of Basili, Pazienza and Velardi (1993).

Start with ``tree``, the public class. It grows by ``instances`` (their codes), ``nodes`` (the
kernel's tree), ``utility`` (Equations 5 to 7) and ``operators``. A finished tree is a
``hierarchy`` (Equations 8 to 10) of ``classes`` (11 and 12), which ``ranking``, ``usage``,
``placement`` and ``stability`` read. ``exports`` and ``storage`` are its files, and
``sentences`` leads from an instance back to its line.
"""
