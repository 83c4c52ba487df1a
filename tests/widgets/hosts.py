"""A page that only notes what an upload hands on."""

from tests.analysis.tiny import analysis
from verbclust_lab.widgets.base.page import Page


class UploadHost(Page):
    def __init__(self, upload):
        self.analysis, self.got, self.opened = analysis(), [], []
        super().__init__({"upload": upload})

    def take_table(self, data, links):
        self.got.append((data, links))

    def take_instances(self, instances, name):
        self.got.append((instances, name))

    def attach(self, analysis):
        self.opened.append(analysis)
