"""The table of tokens that R's udpipe gives, saved as CSV or TSV. spacyr's is read too."""

import csv
from collections.abc import Iterator
from itertools import groupby

from verbclust_lab.corpus.formats import conllu
from verbclust_lab.corpus.formats.conllu_lines import COLUMNS
from verbclust_lab.corpus.formats.files import CorpusFile, OtherFormat

_RENAMED = {"ID": "token_id", "FORM": "token", "HEAD": "head_token_id", "DEPREL": "dep_rel"}
_COLUMNS = [_RENAMED.get(name, name.lower()) for name in COLUMNS]
_NEEDED = ("sentence_id", "token_id", "token", "upos", "head_token_id", "dep_rel")
_SPACYR = {"pos": "upos", "tag": "xpos"}
_Token = tuple[int, dict[str, str]]


def is_token_table(start: bytes) -> bool:
    return b"token_id" in start[:2_000].lower().replace(b"\0", b"")


def read(file: CorpusFile) -> Iterator[conllu.Batch]:
    known = is_token_table(file.stream.read(2_000))
    file.stream.seek(0)
    if not known:
        raise OtherFormat(
            f"{file.name} is a table, but not udpipe's table of tokens. read_verbs opens a table "
            "of counts. To read a column of sentences, save that column alone as .txt."
        )
    return conllu.rewritten(file, _sentences(file))


def _sentences(file: CorpusFile) -> Iterator[list[conllu.Numbered]]:
    opened = None
    for (document, _, number), group in groupby(_tokens(file), _sentence_of):
        tokens = list(group)
        line, first = tokens[0]
        comments = [f"# newdoc id = {document}"] if document != opened else []
        comments += [f"# sent_id = {number}", f"# text = {first.get('sentence', '')}"]
        opened = document
        yield [(line, text) for text in comments] + [(at, _line(token)) for at, token in tokens]


def _sentence_of(token: _Token) -> tuple[str, ...]:
    return tuple(token[1].get(name, "") for name in ("doc_id", "paragraph_id", "sentence_id"))


def _line(token: dict[str, str]) -> str:
    # pandas writes whole numbers with a point if their column has a gap.
    token = token | {name: token[name].removesuffix(".0") for name in ("token_id", "head_token_id")}
    # R writes NA for a missing value, but a word may be "NA" too.
    cells = ((name, token.get(name, "")) for name in _COLUMNS)
    return "\t".join(
        "_" if cell == "NA" and name != "token" else cell or "_" for name, cell in cells
    )


def _tokens(file: CorpusFile) -> Iterator[_Token]:
    heading = next((line for line in file.start.split("\n") if "token_id" in line.lower()), "")
    separator = max(",;\t", key=heading.count)
    # R quotes the header whenever it quotes at all. Other writers double the marks that they hold.
    raw = separator == "\t" and '"' not in heading and '""' not in file.start
    reader = csv.reader(
        file.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )
    rows = filter(any, ([" ".join(cell.split()) for cell in row] for row in reader))
    try:
        lowered = ([cell.lower() for cell in row] for row in rows)
        names = next((row for row in lowered if "token_id" in row), [])
        header = [name if _SPACYR.get(name) in names else _SPACYR.get(name, name) for name in names]
        if missing := [name for name in _NEEDED if name not in header]:
            raise csv.Error(f"the table of tokens lacks the columns {', '.join(missing)}")
        for row in rows:
            # write.table leaves the column of row names without a heading.
            if len(row) - len(header) not in (0, 1):
                raise csv.Error(f"expected {len(header)} cells, but found {len(row)}")
            yield reader.line_num, dict(zip(header, row[-len(header) :], strict=True))
    except csv.Error as fault:
        raise ValueError(f"{file.name}, line {reader.line_num}: {fault}.") from None
