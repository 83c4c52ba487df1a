"""The corpus form's half in the kernel."""

import hashlib
import json
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from verbclust_lab.analysis.storage.records import shared_server
from verbclust_lab.corpus.downloads import RELEASE, download_treebank, licence
from verbclust_lab.corpus.extraction.extract import extract
from verbclust_lab.corpus.extraction.results import commonest_verbs
from verbclust_lab.corpus.formats import endings, udpipe
from verbclust_lab.corpus.parser.parsing import MODEL
from verbclust_lab.io.files.sources import File, members
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.steps.record import reading
from verbclust_lab.steps.titles import title, told_apart
from verbclust_lab.uses.folder import MANIFEST, read_uses
from verbclust_lab.uses.table import Uses
from verbclust_lab.uses.verb_tables import results_in
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.base.work import Work

_READ, _UNPACKED = ".read", "unpacked"
_LINES_SHOWN = 3
_TABLES = (".csv", ".tsv", ".xlsx")
# All runs in a kernel share joblib's processes, which a cancelled run ends.
READING = threading.Lock()
# Messages name an option as Python does. These are the form's words for it.
_OPTION = re.compile(r"\b([Pp]ass )?(format|language|model|encoding)='([^']*)'")
_PHRASES = {
    "pass drop_repeats=True": "tick “Leave out sentences that repeat an earlier one”",
    "Pass a model=": "Name a spaCy model",
    "read_verbs opens": "Upload opens",
}
Form = dict[str, Any]


class Corpus(Part):
    """Hosts name it "corpus". The results go into a folder, where a saved analysis finds them."""

    script = Path(__file__).with_name("corpus.js")
    quiet = ("earlier",)

    def __init__(self) -> None:
        self._work: Work | None = None

    def paint(self) -> dict[str, Any]:
        return {"model": MODEL, "release": RELEASE, "formats": list(endings.FORMATS)}

    def on_earlier(self) -> list[tuple[str, str]]:
        """List the folder and name of each corpus that was read here before, the latest first."""
        places = () if shared_server() else ("*", f"{_UNPACKED}-*/*")
        found = [file for place in places for file in _home().glob(f"{place}/{MANIFEST}")]
        found.sort(key=lambda file: -file.stat().st_mtime)
        described = {file.parent.as_posix(): words for file in found[:8] if (words := _words(file))}
        return list(zip(described, told_apart(list(described.values())), strict=True))

    def on_upload(self, files: list[File], form: Form) -> None:
        """Read uploaded files, or reopen results. A table among them describes the documents."""
        if len(files) == 1 and (results := _results_alone(files[0])):
            self._start(lambda work: (_reopened(files[0].name, results), ""), _options(form))
            return
        files = [File(PureWindowsPath(file.name).name, file.content) for file in files]
        tables = [file.name for file in files if _is_metadata(file)]
        texts = [file.name for file in files if file.name not in tables]
        if not texts or len(tables) > 1:
            raise ValueError(
                "Choose a corpus's files or an archive, with at most one table that describes the "
                "documents. A table of counts or instances goes through Upload."
            )
        if len({file.name.casefold() for file in files}) < len(files):
            raise ValueError("Two of the files have one name. Rename one, or upload an archive.")
        name = texts[0].partition(".")[0] + (f" and {len(texts) - 1} more" * (len(texts) > 1))
        options = _options(form)

        def read(work: Work) -> tuple[Uses, str]:
            key = [(file.name, hashlib.sha256(file.content).hexdigest()) for file in files]
            copies = _named(_home() / "uploads", "", sorted(key))
            # Only a copy that has been read is shared, so a failure deletes no one else's files.
            done = next(copies.glob(f"*/{_READ}"), None)
            kept = done.parent if done else copies / secrets.token_hex(4)
            folder = kept / _safe(name)
            try:
                folder.mkdir(parents=True, exist_ok=True)
                for file in () if done else files:
                    write_atomically(
                        (folder if file.name in texts else kept) / file.name, file.content
                    )
                metadata = {"metadata": kept / tables[0]} if tables else {}
                source = folder / texts[0] if len(texts) == 1 else folder
                uses = _extracted(source, options | metadata, work)
                (kept / _READ).touch()
                return uses, ""
            except BaseException as error:
                if not done:
                    shutil.rmtree(kept, ignore_errors=True)
                if isinstance(error, ValueError):
                    # The user knows the file by its own name, not by where it was put.
                    raise ValueError(str(error).replace(f"{folder}{os.sep}", "")) from None
                raise

        self._start(read, options)

    def on_folder(self, typed: str, form: Form) -> None:
        """Read a folder or file on the kernel's machine, or reopen what was read from one."""
        if not (typed := typed.strip().strip("\"'")):
            raise ValueError("Type the name of a folder that holds a corpus.")
        path = _allowed(Path(typed).expanduser())
        if not path.exists():
            raise ValueError(f"There is no folder or file {typed}. Names start from {Path.cwd()}.")
        if (path / MANIFEST).exists() and not _has_corpus_files(path):
            self._start(lambda work: (read_uses(path), ""), _options(form))
            return
        tables = [path / f"metadata{suffix}" for suffix in _TABLES]
        options = _options(form) | {"metadata": next(filter(Path.exists, tables), None)}
        self._start(lambda work: (_extracted(path, options, work), ""), options)

    def on_treebank(self, name: str, form: Form) -> None:
        options = _options(form)

        def read(work: Work) -> tuple[Uses, str]:
            release = str(form.get("release") or "").strip() or RELEASE
            folder = download_treebank(name, release=release, progress=work.progress)
            return _extracted(folder, options, work), licence(folder)

        self._start(read, options)

    def _start(self, read: Callable[[Work], tuple[Uses, str]], options: dict[str, Any]) -> None:
        if self._work is not None and not self._work.cancelled.is_set():
            raise ValueError("A corpus is being read. Wait for it, or cancel it first.")

        def task(work: Work) -> str:
            try:
                with READING:
                    work.progress()
                    uses, terms = read(work)
                work.progress(None, "Opening the corpus…")
                least = options.get("min_count") or uses.suitable_min_count()
                left_out = self.page.take_uses(uses, least)
            except ValueError as error:
                raise ValueError(_worded(str(error))) from None
            finally:
                started.wait()
                if self._work is work:
                    self._work = None
            folder = uses.folder or Path()
            with suppress(ValueError):
                folder = folder.relative_to(Path.cwd().resolve())
            kept = "" if shared_server() else f"The uses are kept in {folder}."
            notice = _worded(" ".join(filter(None, [terms, *uses.notes, left_out, kept])))
            self.page.emit("read", {"notice": notice} | _glimpse(uses))
            return notice

        started = threading.Event()
        self._work = self.page.work("Reading the corpus…", task)
        started.set()


def _worded(message: str) -> str:
    def option(found: re.Match[str]) -> str:
        verb, name, value = found.groups()
        setting = f"{'Set' if verb == 'Pass ' else 'set'} the form’s {name} to " if verb else ""
        return f"{setting}“{value}”"

    for phrase, words in _PHRASES.items():
        message = message.replace(phrase, words)
    return _OPTION.sub(option, message)


def _words(manifest: Path) -> list[str]:
    """Name a reading by its steps, and then by its size and time. A damaged one gets no name."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(manifest.read_bytes())
        step = reading(stored["source"], stored["name"], stored["fingerprint"])
        size = re.findall(r"[\d,]+ uses?", "".join(stored["notes"]))
        when = time.strftime("%d %b %H:%M", time.localtime(manifest.stat().st_mtime))
        return [title(stored["name"], (step,)), "".join(size[:1]), when]
    return []


def _options(form: Form) -> dict[str, Any]:
    names = ("language", "format", "encoding", "model")
    typed = {name: str(form.get(name) or "").strip() for name in names}
    options: dict[str, Any] = {name: text for name, text in typed.items() if text}
    if "model" in options:
        _allowed(Path(options["model"]).expanduser())
    if least := str(form.get("least") or "").strip():
        if not least.isdecimal() or int(least) < 1:
            raise ValueError(f"The fewest uses of a verb must be a whole number, not “{least}”.")
        options["min_count"] = int(least)
    return options | {name: bool(form.get(name)) for name in ("encode", "drop_repeats")}


def _extracted(source: Path, options: dict[str, Any], work: Work) -> Uses:
    """Write to a folder of this corpus and these options, so that no other's results are lost."""
    given = sorted((name, str(value)) for name, value in options.items() if value)
    name = source.resolve().name.partition(".")[0]
    out = _named(_home(), _safe(name), [str(source.resolve()), given])
    return extract(source, out, cache=_home() / ".parses", progress=work.progress, **options).uses


def _results_alone(file: File) -> dict[PurePosixPath, bytes]:
    """Give the files of an archive that holds a folder of results, and no corpus to read afresh."""
    results = results_in(file) if file.is_archive() else {}
    whole = any(path.name == MANIFEST for path in results)
    return results if whole and not any(members(file, _is_corpus_file)) else {}


def _reopened(archive: str, results: dict[PurePosixPath, bytes]) -> Uses:
    """Unpack the folder under its own name, by which its owner's saved analyses look for it."""
    key = [(path.name, hashlib.sha256(content).hexdigest()) for path, content in results.items()]
    name = next(iter(results)).parent.name or Path(archive).stem
    folder = _named(_home(), _UNPACKED, key) / _safe(name)
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in results.items():
        if not (folder / path.name).exists():
            write_atomically(folder / path.name, content)
    try:
        return read_uses(folder)
    except ValueError as error:
        shutil.rmtree(folder.parent, ignore_errors=True)
        raise ValueError(str(error).replace(str(folder), archive)) from None


def _glimpse(uses: Uses) -> dict[str, Any]:
    """Give the commonest verbs and a few lines from all over, which show a bad reading at once."""
    ids = uses.ids
    spread = sorted({len(ids) * (2 * n + 1) // (2 * _LINES_SHOWN) for n in range(_LINES_SHOWN)})
    lines = [
        {"before": line.before, "verb": line.verb, "after": line.after}
        | {"frame": line.frame, "rtl": line.rtl}
        for line in uses.lines(ids[spread])
    ]
    return {"verbs": list(commonest_verbs(uses).items()), "lines": lines}


def _is_metadata(file: File) -> bool:
    return file.name.lower().endswith(_TABLES) and not udpipe.is_token_table(file.content)


def _home() -> Path:
    """Under Voila the folder is hidden, since the server's other visitors could fetch from it."""
    return Path(".corpora" if shared_server() else "corpora")


def _named(parent: Path, name: str, key: object) -> Path:
    digest = hashlib.sha256(repr(key).encode()).hexdigest()[:8]
    return parent / (f"{name}-{digest}" if name else digest)


def _safe(name: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(" .")[:60] or "corpus"


def _has_corpus_files(folder: Path) -> bool:
    """Tell a corpus that has its results beside it from a folder of results alone."""
    return any(file.is_file() and _is_corpus_file(file.name) for file in folder.iterdir())


def _is_corpus_file(name: str) -> bool:
    return not name.startswith(".") and endings.by_ending(name) not in (None, "udpipe")


def _allowed(path: Path) -> Path:
    """Keep a visitor to a shared page within the folder that is served, and out of hidden ones."""
    if shared_server():
        full, served = path.resolve(), Path.cwd().resolve()
        inside = full.is_relative_to(served) and full.relative_to(served).parts
        if not inside or any(part.startswith(".") for part in inside):
            raise ValueError(
                "This page reads only the folders beside it. Upload your files instead."
            )
    return path
