import pytest

import verbclust_lab as vc
from tests.analysis.sittings import afternoon
from tests.io.workbooks import CASES
from tests.widgets.hosts import UploadHost
from verbclust_lab import read_verbs
from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.upload import wording
from verbclust_lab.widgets.upload.kinds import InstanceUpload, VerbUpload


class Sheet:
    def __init__(self, kind=VerbUpload):
        self.page = UploadHost(kind())
        self.got = self.page.got

    def ask(self, action, *values):
        return self.page.request("upload", action, *values)

    def put(self, slot, content, name="table.csv"):
        assert self.ask("put", [File(name, content)], slot)
        return self[slot]

    def answer(self, slot, words):
        [answer] = [a for a in self[slot]["question"]["answers"] if words in a["words"]]
        assert self.ask("settle", slot, answer["options"])
        return answer

    def roles(self, slot):
        return [column["role"] for column in self[slot]["table"]["columns"]]

    def __getitem__(self, slot):
        return next(view for view in self.page.upload["slots"] if view["key"] == slot)


def test_each_question_is_settled_before_anything_is_handed_on():
    sheet = Sheet()
    sheet.put("counts", "verb;NP\ncréer;1.234\nput;2\nput;3\n".encode("cp1252"))
    sheet.put("links", "créer put".encode("cp1252"))
    sheet.put("gold", "créer,9.10\n".encode("cp1252"))
    assert sheet.answer("counts", "European (Windows)")["sample"] == "créer"
    sheet.answer("counts", "Decimal comma")
    assert not sheet.ask("confirm") and "settle" in sheet.page.error and not sheet.got
    sheet.answer("links", "cannot")
    assert sheet["counts"]["summary"] == "2 verbs by 1 feature, adding up to 1,239"
    assert sheet.ask("confirm")
    [(data, links)] = sheet.got
    assert data.classes == {"créer": ("9.10",)} and links.cannot == (("créer", "put"),)
    assert not sheet.page.upload["ready"]


def test_the_total_follows_the_roles_and_the_options_repeat_the_reading():
    sheet, path = Sheet(), CASES / "occurrences_length.csv"
    sheet.put("counts", path.read_bytes())
    sheet.answer("counts", "holds the counts")
    for column, role, roles, total in (
        (2, "ignored", "verb frame ignored", 6),
        (2, "count", "verb frame count", 22),
        (2, "frame", "verb ignored frame", 6),
        (1, "frame", "verb frame ignored", 6),
    ):
        sheet.ask("role", "counts", column, role)
        assert sheet.roles("counts") == roles.split()
        assert sheet["counts"]["summary"].endswith(f"adding up to {total}")
    sheet.ask("confirm")
    data = sheet.got[0][0]
    assert read_verbs(**data.steps[0].options | {"source": path}).to_frame().equals(data.to_frame())


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_the_page_speaks_no_python(path):
    sheet = Sheet()
    view = sheet.put("counts", path.read_bytes(), path.name)
    asked = view["question"] or {"text": "", "answers": []}
    said = [view["summary"], view["error"], asked["text"], *view["notes"]]
    said += [answer["words"] for answer in asked["answers"]]
    assert any(said[:3]) and not any("=" in text.replace("'=", "") for text in said)


def test_ratings_alone_and_beside_counts():
    sheet, ratings = Sheet(), b"verb,NP,S\ngive,6.5,-1.5\nsay,2,0\n"
    sheet.put("counts", ratings)
    sheet.answer("counts", "ratings")
    assert sheet["counts"]["summary"] == "2 verbs by 2 values from -1.5 to 6.5"
    sheet.put("counts", b"verb,PP\nsay,3\ngive,4\n")
    sheet.put("vectors", ratings)
    sheet.ask("confirm")
    assert sheet.got[0][0].evidence == ("frame", "vector")


def test_links_alone_are_read_against_the_table_on_the_page():
    sheet = Sheet()
    sheet.page.analysis = afternoon()
    first, second = sheet.page.analysis.source.verbs[:2]
    assert "Unknown verb 'zzz'" in sheet.put("links", f"{first} = zzz".encode())["error"]
    sheet.put("links", f"{first} = {second}".encode())
    sheet.ask("confirm")
    assert sheet.got[0][0] is None and len(sheet.got[0][1]) == 1


def test_a_failure_on_confirming_shows_and_keeps_the_files():
    page = UploadHost(VerbUpload())
    page.take_table = lambda data, links: 1 / 0
    page.request("upload", "put", [File("counts.csv", b"verb,NP\nput,1\n")], "counts")
    assert not page.request("upload", "confirm")
    assert "ZeroDivisionError" in page.error and page.upload["ready"]


def test_a_saved_analysis_is_opened():
    sheet = Sheet()
    assert "work.vclab is damaged" in sheet.put("counts", b"not one", "work.vclab")["error"]
    sheet.put("counts", afternoon().to_bytes(), "work.vclab")
    sheet.ask("confirm")
    assert len(sheet.page.opened[0].constraints) == 2


def test_instances_are_given_roles_and_a_blank_is_no_role_or_type():
    sheet = Sheet(InstanceUpload)
    sheet.put("instances", b"lause,verb,role,type\n1,pay,AGENT,HUMAN\n2,rain,,\n", "uses.csv")
    sheet.answer("instances", "“lause” holds the instances")
    assert sheet["instances"]["summary"] == "2 rows: 2 instances, 2 verbs, 1 role, 1 type"
    sheet.ask("confirm")
    assert sheet.got[0][0]["verb"].tolist() == ["pay", "rain"] and sheet.got[0][1] == "uses.csv"


def test_a_table_past_the_limit_of_verbs_is_refused_as_it_is_read(monkeypatch):
    sheet = Sheet()
    monkeypatch.setattr("verbclust_lab.clustering.run.MAX_VERBS", 1)
    assert "the limit is 1" in sheet.put("counts", b"verb,NP\nput,1\ngo,2\n")["error"]


@pytest.mark.slow
def test_a_lexicon_and_links_of_senses_are_read_for_rows_of_senses(tmp_path):
    sheet = Sheet()
    analysis = vc.Analysis(vc.load_uses("levin17").select(verb=["look", "walk"]).verbs())
    analysis.rows_by("sense")
    senses = [row for row in analysis.source.verbs if row.startswith("look (")][:2]
    analysis.annotate(senses, name="look; see")
    analysis.must_link(*senses)
    sheet.page.analysis = analysis
    sheet.put("gold", analysis.export_lexicon(tmp_path / "lexicon.xlsx").read_bytes())
    sheet.put("links", analysis.export(tmp_path / "links.csv", what="links").read_bytes())
    sheet.ask("confirm")
    [(data, links)] = sheet.got
    assert data.classes == dict.fromkeys(senses, ("look; see",)) and links == analysis.constraints
    analysis.turn_to(data, carry=True)
    reopened = vc.Analysis.open(analysis.to_bytes())
    assert reopened.source.classes == data.classes and reopened.source.by == "sense"


def test_a_note_of_an_extraction_names_no_python_argument():
    note = "3 sentences repeat an earlier one. To leave repeats out, pass drop_repeats=True."
    assert wording.plain(note) == "3 sentences repeat an earlier one."
