"""Treebanks of Universal Dependencies, fetched once. Nothing else in corpus/ uses the network."""

from __future__ import annotations

import gzip
import os
import re
import shutil
import tempfile
from pathlib import Path, PurePosixPath

import requests
from platformdirs import user_cache_path

from verbclust_lab.corpus.progress import Progress, reporting
from verbclust_lab.io.files.sources import UNREADABLE, unpack

RELEASE = "2.18"
HOST = "https://github.com/UniversalDependencies"
_NAME = re.compile(r"(?:UD_)?([A-Za-z][A-Za-z_]{0,60}-[A-Za-z0-9]{1,40})")
# The data lie at the top of the repository. Its subfolders hold drafts and other editions.
_KEPT = re.compile(r"(\./)?[^/]+/([\w.-]+\.conllu|(LICENSE|README)(\.\w+)?)")
_LIST = "The names are listed at universaldependencies.org."


def download_treebank(
    name: str,
    *,
    release: str = RELEASE,
    cache: str | os.PathLike[str] | None = None,
    progress: bool | Progress = True,
) -> Path:
    """Fetch a treebank such as "German-GSD", print its licence, and return its folder.

    It comes from the treebank's GitHub repository at that ``release`` of Universal Dependencies, or
    from a mirror at the address in VERBCLUST_TREEBANKS. It is kept in ``cache``, by default in the
    user's cache folder. A function as ``progress`` is called as ``extract`` calls it.

    >>> folder = vc.download_treebank("German-GSD", release="2.16")  # doctest: +SKIP
    >>> vc.download_treebank("German")
    Traceback (most recent call last):
    ValueError: 'German' is not a treebank's name. Give the language and the treebank, ...
    """
    match = _NAME.fullmatch(str(name).strip().replace(" ", "_"))
    if not match:
        raise ValueError(
            f"{name!r} is not a treebank's name. Give the language and the treebank, as in "
            f"German-GSD or Ancient_Greek-PROIEL. {_LIST}"
        )
    # As a number, release 2.10 could not be told from 2.1.
    if not isinstance(release, str) or not re.fullmatch(r"r?\d{1,2}\.\d{1,2}", release.strip()):
        raise ValueError(f"release must be text such as {RELEASE!r}, not {release!r}.")
    root = Path(cache or user_cache_path("verbclust-lab") / "treebanks").expanduser()
    folder = root / release.strip().removeprefix("r") / f"UD_{match[1]}"
    if not any(folder.glob("*.conllu")):
        with reporting(progress) as report:
            _fetch(match[1], folder, report)
    if not callable(progress):
        print(licence(folder))
    return folder


def licence(folder: Path) -> str:
    """Say which terms a downloaded treebank comes under, and where they stand in full."""
    readme = "\n".join(file.read_text("utf-8", "replace") for file in folder.glob("README*"))
    stated = re.search(r"^License: *(\S.*)", readme, re.MULTILINE)
    full = next(folder.glob("LICENSE*"), None)
    opening = " ".join(full.read_text("utf-8", "replace").split())[:300] if full else ""
    terms = stated[1].strip() if stated else opening or "none is stated"
    where = f" The terms are in {full}." if full else ""
    return f"{folder.name}, release {folder.parent.name}. Licence: {terms.rstrip('.')}.{where}"


def _fetch(name: str, folder: Path, report: Progress) -> None:
    release = folder.parent.name
    host = os.environ.get("VERBCLUST_TREEBANKS", HOST).rstrip("/")
    url = f"{host}/{folder.name}/archive/refs/tags/r{release}.tar.gz"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            archive, draft = Path(scratch, "archive"), Path(scratch, folder.name)
            with requests.get(url, stream=True, timeout=30) as answer, archive.open("wb") as file:
                answer.raise_for_status()
                size = int(answer.headers.get("content-length", 0))
                for chunk in answer.iter_content(2**18):
                    file.write(chunk)
                    share = min(file.tell() / size, 1) if size else None
                    report(share, f"Downloading {name}: {file.tell() / 1e6:.0f} MB")
            _unpack(name, archive, draft)
            # Another process may have fetched it meanwhile.
            if not any(folder.glob("*.conllu")):
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
    except requests.HTTPError:
        if (status := answer.status_code) == 404:
            fault = f"Release {release} of Universal Dependencies has no treebank {name!r}. {_LIST}"
        else:
            fault = f"Cannot download {name}: {host} answered with error {status}. Try again later."
        raise ValueError(fault) from None
    except requests.exceptions.ChunkedEncodingError:
        raise _broken(name) from None
    except requests.RequestException:
        raise ValueError(
            f"Cannot download {name}: {host} cannot be reached. Check the connection, or fetch "
            f"{url} in another way and read that file as a corpus."
        ) from None
    except OSError as error:
        raise ValueError(f"Cannot keep {name} in {folder}: {error.strerror or error}.") from None


def _broken(name: str) -> ValueError:
    return ValueError(
        f"The download of {name} is damaged or incomplete, and was not kept. Try again."
    )


def _unpack(name: str, archive: Path, folder: Path) -> None:
    folder.mkdir()
    try:
        with archive.open("rb") as raw:
            for member, stream in unpack(raw, lambda member: bool(_KEPT.fullmatch(member))):
                if not member:
                    raise _broken(name)
                with (folder / PurePosixPath(member).name).open("wb") as file:
                    shutil.copyfileobj(stream, file)
            raw.seek(0)
            # A tar reader stops short of the checksum, which comes last.
            with gzip.open(raw) as whole:
                whole.seek(0, os.SEEK_END)
    except UNREADABLE:
        raise _broken(name) from None
    if not any(folder.glob("*.conllu")):
        raise ValueError(f"{name} has no CoNLL-U file in that release.")
