"""The files that the CIAULA browser hands out. Each says if its tree has seen only some data."""

from __future__ import annotations

from dataclasses import asdict

from verbclust_lab.analysis.ciaula.state import View
from verbclust_lab.ciaula import exports
from verbclust_lab.ciaula.classes import Classes
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes


def exported(view: View, kind: str) -> File:
    """Write the "instances", the listed classes as "csv", or the tree as "json"."""
    if kind == "instances":
        return File("ciaula-instances.csv", csv_bytes(view.instances.to_frame()))
    tree, listed, total = view.tree, view.listed(), len(view.instances)
    part = f"-first-{len(tree)}-of-{total}" if view.partial else ""
    if kind == "csv":
        stability = tree.stability(listed.tolist(), **asdict(view.level)).to_numpy()
        table = exports.class_table(Classes.of(tree.hierarchy, listed, view.level.alpha), stability)
        return File(f"ciaula-classes{part}.csv", csv_bytes(table))
    more = {"list": view.listing, "listed": listed.tolist(), "seen": len(tree), "total": total}
    text = exports.tree_json(tree.hierarchy, tree.settings, view.level, **more)
    return File(f"ciaula-tree{part}.json", text.encode())
