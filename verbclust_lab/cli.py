"""The ``verbclust-lab`` command."""

import argparse
import glob
import os
import re
import sys
from ast import literal_eval
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import verbclust_lab as vc
from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.files.spreadsheet import csv_text

_SAMPLING: dict[str, Any] = {
    "recipe": (str, "default, paper or raw"),
    "seed": (int, "the same seed gives the same clusters (default: 0)"),
    "evidence": ([str], "some of frame, type, head and vector (default: all)"),
    "granularity": (float, "more gives more clusters"),
}


def _name_or_number(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _truth(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"expected true or false; got {text!r}")
    return text.lower() == "true"


def _column(text: str) -> bool | str | int:
    return _truth(text) if text.lower() in ("true", "false") else _name_or_number(text)


def _role(text: str) -> tuple[str | int, str]:
    column, _, role = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(f"expected COLUMN=ROLE, such as 3=count; got {text!r}")
    return _name_or_number(column), role


# A flag's kind is the function that reads its value; in a list for several; or bool for none.
_READING: dict[str, Any] = {
    "encoding": (str, "of text files (default: UTF-8)"),
    "separator": (lambda text: text.replace("\\t", "\t"), "the character between cells"),
    "decimal": (str, "the decimal mark"),
    "sheet": (_name_or_number, "a workbook's sheet, by name or by position from 0"),
    "header": (_column, "the header's line number, or false for none"),
    "layout": (str, "wide, long or transposed"),
    "verb_column": (_name_or_number, "by name or by number from 1"),
    "frame_column": (_name_or_number, "of a long table"),
    "count_column": (_column, "of a long table, or false to count each row once"),
    "class_column": (_name_or_number, "gold classes beside the counts"),
    "ignore_columns": ([_name_or_number], "columns to leave out"),
    "roles": ([_role], "COLUMN=ROLE: verb, frame, count, value, class or ignored"),
    "fill_down": (_truth, "true if an empty class means the one above it, or false"),
    "signed": (bool, "the numbers are ratings or embeddings"),
    "relative": (_truth, "true if the rows are relative frequencies, or false"),
    "drop_empty": (bool, "leave out verbs that have no count, or lack a rating"),
    "totals": (_truth, "true if rows that add up others are totals, or false"),
}
_GOLD = {
    "gold_layout": (str, "verb-first, class-first, verbs-only or columns"),
    "gold_version": (str, "the subfolder, where there are several versions of VerbNet"),
} | {
    f"gold_{name}": (_READING[name][0], "as above, for the gold file")
    for name in ("sheet", "header", "verb_column", "class_column", "fill_down")
}
_EXTRACTING = {
    "min_count": (int, "leave out verbs with fewer occurrences (default: 1)"),
    "model": (str, "the spaCy model's name or folder (default: en_core_web_sm)"),
    "language": (str, "en, or another language's code (default: judged file by file)"),
    "encoding": _READING["encoding"],
    "roles": (str, "a table of selectional rules to replace the built-in one"),
    "noun_types": (str, "a table of noun and type that overrides WordNet"),
    "metadata": (str, "a table of facts about the documents, such as their genre"),
    "particles": (str, "lemma or frame: where a verb's particle goes (default: by language)"),
    "obliques": (str, "all, most, arguments or none: which a frame shows (default: by language)"),
    "case": (_truth, "false to leave case out of the frames"),
    "pool": (int, "pool the frames that have fewer uses than this"),
    "cache": (str, "where parses are kept (default: OUT/parses)"),
    "format": (str, "read every file as this format, whatever its ending"),
    "drop_repeats": (bool, "leave out each sentence that repeats an earlier one"),
    "replace": (bool, "write to OUT though it holds another corpus, or files by the same names"),
    "jobs": (int, "processes (default: one for each core)"),
}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add(parser: Any, options: dict[str, Any]) -> None:
    for name, (kind, text) in options.items():
        if kind is bool:
            parser.add_argument(_flag(name), action="store_true", default=None, help=text)
        elif isinstance(kind, list):
            parser.add_argument(_flag(name), type=kind[0], nargs="+", action="extend", help=text)
        else:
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
    cluster.add_argument("--vectors", metavar="FILE", help="ratings or embeddings of the verbs")
    _add(cluster, _SAMPLING)
    _add(cluster.add_argument_group("for a file that is ambiguous"), _READING | _GOLD)
    cluster.set_defaults(run=_cluster)

    extract = commands.add_parser("extract", help="count a corpus's frames", allow_abbrev=False)
    extract.add_argument("paths", metavar="PATH", nargs="+", help="files, folders or archives")
    extract.add_argument("--out", metavar="DIR", required=True, help="where the tables go")
    _add(extract, _EXTRACTING)
    encoder = "give the uses contextual vectors, from this Hugging Face model or the default"
    extract.add_argument("--encode", nargs="?", const=True, metavar="MODEL", help=encoder)
    extract.set_defaults(run=_extract)
    return parser


def _report(*lines: object) -> None:
    print(*lines, sep="\n", file=sys.stderr)


def _cluster(arguments: argparse.Namespace) -> None:
    reading = _given(arguments, _READING)
    reading["roles"] = dict(reading.get("roles", ())) or None
    gold = {name.removeprefix("gold_"): value for name, value in _given(arguments, _GOLD).items()}
    classes = arguments.gold
    if gold and classes is not None:
        try:
            classes = vc.read_gold(classes, encoding=arguments.encoding, **gold)
        except Ambiguous as doubt:
            raise ValueError(str(doubt)) from doubt
    data = vc.read_verbs(arguments.file, gold=classes, vectors=arguments.vectors, **reading)
    _report(data, *map(_with_flags, data.notes))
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
    # Windows leaves a * for the program to expand.
    found = ([p] if os.path.exists(p) else sorted(glob.glob(p)) or [p] for p in arguments.paths)
    options = {**_given(arguments, _EXTRACTING), "encode": arguments.encode or False}
    verbs = vc.extract(sum(found, []), arguments.out, **options).verbs
    _report(verbs, *verbs.notes, f"Wrote the tables to {arguments.out}")


def _explained(error: Exception, arguments: argparse.Namespace) -> str:
    """Name flags where the library names keyword arguments."""
    doubt, prefix = error, ""
    if isinstance(error.__cause__, Ambiguous) and "vectors=" not in str(error):
        doubt, prefix = error.__cause__, "gold_"
    if not isinstance(doubt, Ambiguous) or doubt.argument == "encoding":
        return _with_flags(str(doubt))
    # The links file has no flags of its own.
    answers = [] if doubt.cause.startswith("Links") else doubt.answers
    ways = [
        _typed(prefix + name, value) for name, value, _ in answers if prefix + name in arguments
    ]
    return f"{doubt.cause} Pass {' or '.join(ways[:3])}." if ways else doubt.cause


def _typed(name: str, value: Any) -> str:
    values = [f"{c}={role}" for c, role in value.items()] if isinstance(value, dict) else value
    values = [] if name in ("signed", "drop_empty") else values
    return " ".join([_flag(name), *map(repr, values if isinstance(values, list) else [values])])


def _with_flags(text: str) -> str:
    keyword = rf"\b({'|'.join(_READING)})=(True|False|'[^'\\\n]*')?"
    return re.sub(keyword, lambda found: _typed(found[1], literal_eval(found[2] or "[]")), text)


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
