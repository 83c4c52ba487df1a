"""The kernel's half of vega.js: it sends Vega to the page, so charts draw with no network."""

import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import anywidget
from platformdirs import user_cache_path

from verbclust_lab.io.files.writer import write_atomically

_BUNDLE = (
    "import sys, vl_convert;"
    "sys.stdout.buffer.write(vl_convert.javascript_bundle('export {vegaEmbed}').encode())"
)
_bundling = threading.Lock()


@cache
def _vega() -> bytes:
    kept = user_cache_path("verbclust-lab") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return kept.read_bytes()
    # Bundling takes two seconds and starts a JavaScript engine, which the kernel need not keep.
    bundle = subprocess.run([sys.executable, "-c", _BUNDLE], capture_output=True, check=True).stdout
    with suppress(OSError, ValueError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(kept, bundle)
    return bundle


class VegaWidget(anywidget.AnyWidget):
    """An anywidget that hands Vega to the page when the page asks, and has a stable repr."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._answer_vega)

    def _answer_vega(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message.get("kind") == "vega":
            threading.Thread(target=self._send_vega, name="verbclust-vega", daemon=True).start()

    def _send_vega(self) -> None:
        try:
            with _bundling:
                self.send({"kind": "vega"}, [_vega()])
        except (OSError, ImportError, subprocess.CalledProcessError) as error:
            self.send({"kind": "vega", "error": f"vl-convert could not bundle Vega. {error}"})

    def __repr__(self) -> str:
        return f"{type(self).__name__.lstrip('_')}()"
