"""The table of classes as it goes into a paper: LaTeX, Word, or a spreadsheet's cells."""

import re
import unicodedata
from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple, Self

import pandas as pd

from verbclust_lab.analysis.results.features import feature_label
from verbclust_lab.io.classes.exported import verbs_cell
from verbclust_lab.io.files.markup import xml_text
from verbclust_lab.uses.lines import SKELETON

# Each heading, with its column's percentage of the line.
COLUMNS = {
    "Class": 19,
    "Members, and an example": 39,
    "Telling frames": 23,
    "Nearest gold class": 19,
}
CAPTION = (
    "Verb classes in {}. After each member is how sure it is: the percentage of draws in which it "
    "sits with the others, on average. After each frame is its mean share of their uses."
)
# LaTeX cannot break a page inside a row, so a large class takes several.
MEMBERS_A_ROW = 30
_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "#$%&}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: f"{sign}{{}}" for sign in "-`'!?,"},  # Doubled, they would join into other signs.
    "_": r"\_\allowbreak{}",
    "{": r"\allowbreak\{",
    "/": r"/\allowbreak{}",
    "\\": r"\allowbreak\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
}
_LATEX = r"""% Compile this file by itself, or \input it in a paper that loads array, booktabs,
% longtable and fontenc with T1. pdfLaTeX shows a letter that it lacks as its code: for other
% scripts, use LuaLaTeX with a font that has them.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\afterverbclasses{}
\else
  \documentclass{article}
  \usepackage[margin=2.2cm]{geometry}
  \usepackage{array,booktabs,longtable}
  \ifdefined\Umathchar\usepackage{fontspec}\else\usepackage[T1]{fontenc}\fi
  \IfFileExists{lmodern.sty}{\ifdefined\Umathchar\else\usepackage{lmodern}\fi}{}
  \def\afterverbclasses{\end{document}}
  \begin{document}
\fi
\begingroup\small\setlength{\LTcapwidth}{\linewidth}
\def\lacking#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else
  \expandafter\def\csname u8:\detokenize{#1}\endcsname{[U+#2]\allowbreak}\fi}
<letters>
\begin{longtable}{<columns>}
\caption{<caption>}\\
\toprule
<headings> \\
\midrule
\endfirsthead
\toprule
<headings> \\
\midrule
\endhead
\bottomrule
\endfoot
<rows>
\end{longtable}
\endgroup
\afterverbclasses
"""


class _Row(NamedTuple):
    title: str
    members: list[tuple[str, str]]  # a verb, and its sureness
    example: str
    frames: list[str]
    gold: str


class Printed(NamedTuple):
    """The words of the table, which LaTeX and Word share. ``columns`` has each heading's width."""

    caption: str
    columns: dict[str, float]
    rows: list[_Row]

    @classmethod
    def of(cls, table: pd.DataFrame, name: str, caveats: Iterable[str] = ()) -> Self:
        rows, caption = [], CAPTION.format(name)
        for row in table.itertuples():
            sureness = (_share(share).rstrip("%") for share in row.sureness)
            title = f"{row.cluster}. {row.name or row.label}"
            members = [*zip(row.verbs, sureness, strict=True)]
            example = row.example.removesuffix(SKELETON)
            rows.append(_Row(title, members, example, _frames(row.frames), row.gold))
        if any(example.endswith(SKELETON) for example in table["example"]):
            caption += " The examples are skeletons of sentences, with only their head words."
        # With no gold class, that column's room goes to the others.
        columns = dict([*COLUMNS.items()][: None if any(table["gold"]) else -1])
        widths = {heading: width / sum(columns.values()) for heading, width in columns.items()}
        return cls(" ".join([caption, *caveats]), widths, rows)


def cells(table: pd.DataFrame) -> pd.DataFrame:
    """Write the table's lists as text, for CSV and xlsx."""
    return table.assign(
        verbs=[*map(verbs_cell, table["verbs"])],
        sureness=[", ".join(map(_share, each)) for each in table["sureness"]],
        frames=["; ".join(_frames(each)) for each in table["frames"]],
    )


def _share(share: float) -> str:
    return "–" if pd.isna(share) else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _frames(frames: list[tuple[str, float]]) -> list[str]:
    return [f"{feature_label(name)} {_share(share)}" for name, share in frames]


def _tex(text: str) -> str:
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    escaped = "".join(_COMMANDS.get(sign, sign) for sign in " ".join(plain.split()))
    return re.sub(r"(?<=[-`'!?,])\{\}(?![-`',])", "", escaped)


def latex_bytes(table: Printed) -> bytes:
    """Write a document of one long table, which a paper can also take in whole."""
    lines, headings, widths = [], table.columns.keys(), table.columns.values()
    for row in table.rows:
        members = [rf"{_tex(verb)}~{{\scriptsize {_tex(sure)}}}" for verb, sure in row.members]
        starts = range(0, len(members), MEMBERS_A_ROW)
        parts = [", ".join(members[at : at + MEMBERS_A_ROW]) for at in starts]
        listed = [f"{part}," for part in parts[:-1]] + parts[-1:]
        listed[-1] += rf"\par\emph{{{_tex(row.example)}}}" * bool(row.example)
        first = [rf"\textbf{{{_tex(row.title)}}}", listed[0], r"\par ".join(map(_tex, row.frames))]
        lines.append(" & ".join([*first, _tex(row.gold)][: len(headings)]) + r" \\")
        lines += [rf" & {part} \\" for part in listed[1:]] + [r"\addlinespace"]
    ragged = r">{\raggedright\arraybackslash}"
    filling = {
        "columns": "".join(rf"{ragged}p{{\dimexpr{w:.3f}\linewidth-2\tabcolsep}}" for w in widths),
        "caption": _tex(table.caption),
        "headings": " & ".join(headings),
        "rows": "\n".join(lines),
    }
    letters = sorted(letter for letter in {*"".join(filling.values())} if not letter.isascii())
    filling["letters"] = "".join(rf"\lacking{{{c}}}{{{ord(c):04X}}}" + "%\n" for c in letters)
    return re.sub(r"<(\w+)>", lambda found: filling[found[1]], _LATEX).encode()


def word_bytes(table: Printed) -> bytes:
    """Write a Word document of one table, whose headings repeat on each page."""
    from docx import Document
    from docx.oxml import OxmlElement
    from docx.shared import Inches, Pt

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    font, page = document.styles["Normal"].font, document.sections[0]
    font.name, font.size = "Times New Roman", Pt(9)
    page.left_margin = page.right_margin = Inches(1)
    document.add_paragraph(xml_text(table.caption))
    grid = document.add_table(1, len(table.columns), "Light List")
    grid.autofit = False
    for column, (heading, width) in zip(grid.columns, table.columns.items(), strict=True):
        column.width = column.cells[0].width = Inches(6.5 * width)
        column.cells[0].text = heading
    [headings] = document.element.body.xpath("w:tbl/w:tr")
    headings.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for row in table.rows:
        title, members, frames, *gold = grid.add_row().cells
        title.text, frames.text = xml_text(row.title), xml_text("\n".join(row.frames))
        for at, (verb, sure) in enumerate(row.members):
            members.paragraphs[0].add_run(", " * bool(at) + xml_text(verb) + "\xa0")
            members.paragraphs[0].add_run(sure).font.size = Pt(7)
        if row.example:
            members.add_paragraph().add_run(xml_text(row.example)).italic = True
        for cell in gold:
            cell.text = xml_text(row.gold)
    document.save(content := BytesIO())
    return content.getvalue()
