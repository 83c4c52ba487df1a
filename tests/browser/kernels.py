"""Kernels that start at once: each is forked from one process that has done the imports.

A forked kernel shares nothing with another, so a test may patch it or kill it. ``serve SOCKET`` is
that process. ``start SOCKET ...`` is what Jupyter runs, and lives as long as its kernel does.
"""

import gc
import json
import os
import socket
import socketserver
import sys
import threading
import traceback


def warm_up():
    import ipykernel.kernelapp  # noqa: F401

    import verbclust_lab as vc

    # The pages import much on first use, and load compiled kernels and bundled uses.
    verbs = vc.load_verbs().select(classes=["peer-30.3", "run-51.3.2"])
    for recipe in ("raw", "default"):
        bench = vc.Workbench(verbs, recipe=recipe, burn_in=4, draws=8, lag=1)
        for bench._screen.area in ("map", "tree"):
            bench.wait()
        bench.close()
    browser = vc.CiaulaBrowser(instance="pay/()")
    browser.classes  # noqa: B018
    browser.close()
    # A collection would otherwise copy every page of memory into each kernel.
    gc.freeze()


class Kernel(socketserver.StreamRequestHandler):
    def handle(self):
        from ipykernel.kernelapp import IPKernelApp

        folder, environment, arguments = json.loads(self.rfile.readline())
        os.setsid()
        os.chdir(folder)
        # The kernel's parent is not Jupyter, so it watches the socket and not that process.
        os.environ.update(environment, JPY_PARENT_PID="0")
        threading.Thread(target=self.end_with_starter, daemon=True).start()
        # ipywidgets was imported before there was a kernel to register with.
        IPKernelApp.launch_instance([*arguments, "--IPKernelApp.extensions=ipywidgets"])

    def end_with_starter(self):
        self.request.recv(1)
        os._exit(0)


class Parent(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


def serve(address):
    try:
        warm_up()
    except Exception:
        # The test that meets the same fault will report it.
        traceback.print_exc()
    with Parent(address, Kernel) as parent:
        parent.serve_forever()


def start(address, *arguments):
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)
        line.sendall(json.dumps([os.getcwd(), dict(os.environ), arguments]).encode() + b"\n")
        line.recv(1)


if __name__ == "__main__":
    {"serve": serve, "start": start}[sys.argv[1]](*sys.argv[2:])
