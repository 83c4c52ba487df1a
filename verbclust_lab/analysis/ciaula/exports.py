"""The files that the CIAULA browser hands out. Each says if its tree has seen only some data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

from verbclust_lab.analysis.ciaula.browsing import View
from verbclust_lab.ciaula import exports
from verbclust_lab.ciaula.classes import Classes
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes


def file_name(view: View, stem: str, suffix: str) -> str:
    part = f"-first-{len(view.tree)}-of-{len(view.instances)}" if view.partial else ""
    return f"ciaula-{stem}{part}{suffix}"


def instances_csv(view: View) -> File:
    return File("ciaula-instances.csv", csv_bytes(view.instances.to_frame()))


def classes_csv(view: View, numbers: Sequence[int]) -> File:
    """Write these classes, in this order."""
    stability = view.tree.stability(numbers, **asdict(view.level)).to_numpy()
    classes = Classes.of(view.tree.hierarchy, numbers, view.level.alpha)
    return File(
        file_name(view, "classes", ".csv"), csv_bytes(exports.class_table(classes, stability))
    )


def tree_json(view: View) -> File:
    tree, listed = view.tree, view.listed().tolist()
    more = {"list": view.listing, "listed": listed, "seen": len(tree), "total": len(view.instances)}
    text = exports.tree_json(tree.hierarchy, tree.settings, view.level, **more)
    return File(file_name(view, "tree", ".json"), text.encode())
