"""The ``verbclust-lab`` command."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import verbclust_lab as vc
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.spreadsheet import csv_text

_SAMPLING = {
    "recipe": (str, "default, paper or raw"),
    "seed": (int, "the same seed gives the same clusters (default: 0)"),
    "granularity": (float, "more gives more clusters"),
}


def _name_or_number(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _header(text: str) -> bool | int:
    return text.lower() == "true" if text.lower() in ("true", "false") else int(text)


_READING = {
    "encoding": (str, "of text files (default: UTF-8)"),
    "separator": (lambda text: text.replace("\\t", "\t"), "the character between cells"),
    "decimal": (str, "the decimal mark"),
    "sheet": (_name_or_number, "a workbook's sheet, by name or by position from 0"),
    "header": (_header, "the header's line number, or false for none"),
    "layout": (str, "wide, long or transposed"),
    "frame_column": (_name_or_number, "of a long table, by name or by number from 1"),
    "count_column": (_name_or_number, "likewise"),
}
_GOLD = {
    "gold_layout": (str, "verb-first, class-first or verbs-only"),
    "gold_version": (str, "the subfolder, where there are several versions of VerbNet"),
}
_EXTRACTING = {
    "min_count": (int, "leave out verbs with fewer occurrences (default: 1)"),
    "model": (str, "the spaCy model's name or folder (default: en_core_web_sm)"),
    "language": (str, "en, or another language's code (default: judged file by file)"),
    "encoding": _READING["encoding"],
    "roles": (str, "a table of selectional rules to replace the built-in one"),
    "noun_types": (str, "a table of noun and type that overrides WordNet"),
    "cache": (str, "where parses are kept (default: OUT/parses)"),
    "jobs": (int, "processes (default: one for each core)"),
}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add(parser: Any, options: dict[str, Any]) -> None:
    for name, (kind, text) in options.items():
        parser.add_argument(_flag(name), type=kind, help=text)


def _given(arguments: argparse.Namespace, options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name in options if (value := getattr(arguments, name)) is not None}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verbclust-lab",
        description="Find verb classes in corpus data. With no command, opens JupyterLab on the "
        "first notebook and passes it any options, such as --port=8890 or --no-browser.",
    )
    parser.add_argument("--version", action="version", version=version("verbclust-lab"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    cluster = commands.add_parser("cluster", help="print verb,cluster as CSV", allow_abbrev=False)
    cluster.add_argument("file", metavar="FILE", help="counts of verbs by frames")
    cluster.add_argument("--constraints", metavar="FILE", help="must-links and cannot-links")
    cluster.add_argument("--gold", metavar="FILE", help="classes to score against, on stderr")
    _add(cluster, _SAMPLING)
    reading = cluster.add_argument_group("for a file that is ambiguous")
    _add(reading, _READING | _GOLD)
    reading.add_argument("--drop-empty", action="store_true", help="leave out all-zero verbs")
    cluster.set_defaults(run=_cluster)

    extract = commands.add_parser("extract", help="count a corpus's frames", allow_abbrev=False)
    extract.add_argument("paths", metavar="PATH", nargs="+", help="text or CoNLL-U")
    extract.add_argument("--out", metavar="DIR", required=True, help="where the tables go")
    _add(extract, _EXTRACTING)
    extract.set_defaults(run=_extract)
    return parser


def _report(*lines: object) -> None:
    print(*lines, sep="\n", file=sys.stderr)


def _cluster(arguments: argparse.Namespace) -> None:
    reading = _given(arguments, _READING)
    gold, layout, release = arguments.gold, arguments.gold_layout, arguments.gold_version
    if gold is not None and (layout or release):
        gold = vc.read_gold(gold, layout=layout, version=release, encoding=arguments.encoding)
    data = vc.read_verbs(arguments.file, gold=gold, drop_empty=arguments.drop_empty, **reading)
    _report(data, *data.notes)
    links = None
    if arguments.constraints is not None:
        links = vc.read_links(arguments.constraints, verbs=data.verbs, encoding=arguments.encoding)
    posterior = vc.cluster(data, constraints=links, **_given(arguments, _SAMPLING))
    partition = posterior.partition()
    # The locale's encoding may lack a verb's letters.
    sys.stdout.buffer.write(csv_text(partition.reset_index()).encode())
    sys.stdout.flush()
    _report(posterior.diagnostics().sentence)
    if data.gold is not None:
        _report(vc.score(data.gold, partition, links).round(3).to_string())


def _extract(arguments: argparse.Namespace) -> None:
    result = vc.extract(arguments.paths, arguments.out, **_given(arguments, _EXTRACTING))
    _report(result.verbs, *result.verbs.notes, f"Wrote the tables to {arguments.out}")


def _explained(error: Exception, arguments: argparse.Namespace) -> str:
    """Name a flag where the library names a keyword argument."""
    doubt = error.__cause__
    if isinstance(doubt, Ambiguous) and f"gold_{doubt.argument}" in _GOLD:
        error = Ambiguous(doubt.cause, f"gold_{doubt.argument}", doubt.choices)
    if isinstance(error, Ambiguous) and hasattr(arguments, error.argument):
        ways = " or ".join(f"{_flag(error.argument)} {choice!r}" for choice in error.choices[:3])
        return f"{error.cause} Pass {ways}."
    return re.sub(r"\bdrop_empty=True", "--drop-empty", str(error))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        from verbclust_lab.launcher import launch

        return launch(words)
    arguments = _parser().parse_args(words)
    try:
        arguments.run(arguments)
    except BrokenPipeError:
        return 1
    except (ValueError, OSError, ImportError) as error:
        _report(f"verbclust-lab: {_explained(error, arguments)}")
        return 1
    except KeyboardInterrupt:
        _report("verbclust-lab: interrupted")
        return 130
    return 0
