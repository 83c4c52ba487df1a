"""The upload sheet of the workbench and of the CIAULA browser."""

from verbclust_lab.widgets.upload.kinds import InstanceUpload, VerbUpload

__all__ = ["InstanceUpload", "VerbUpload"]
