"""Parts that use everything that a page offers."""

from pathlib import Path

from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.base.work import Confirm


class Toy(Part):
    script = Path(__file__).with_name("toy.js")
    kept = ""

    def inputs(self):
        return (self.kept,)

    def paint(self, kept):
        return kept

    def on_keep(self, text):
        if text == "bad":
            raise ValueError("Not <b>that</b>.")
        self.kept = text

    def on_erase(self, confirmed=False):
        if not confirmed:
            raise Confirm(f"Erase {self.kept}?", "Erase it")
        self.kept = "nothing"

    def on_read(self, files):
        return " ".join(f"{file.name}:{len(file.content)}" for file in files)

    def on_fetch(self):
        self.page.work("Fetching…", lambda _: File("kept.txt", self.kept.encode()))

    def on_toil(self):
        def toil(work):
            try:
                while True:
                    work.progress(0.5, "Half way")
                    work.cancelled.wait(0.05)
            finally:
                self.kept = "stopped"

        self.page.work("Toiling…", toil)


class Bars(Part):
    script = Path(__file__).with_name("bars.js")
    verbs = ["<b>x</b>"]

    def paint(self, verbs):
        return {"verb": verbs, "n": [1] * len(verbs)}

    def on_show(self, verbs):
        self.verbs = verbs

    def on_click(self, verb):
        self.clicked = verb
