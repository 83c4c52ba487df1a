from io import StringIO

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.cli import main

SENTENCE = """\
1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\tchase\tchase\tVERB\tVBP\t_\t0\troot\t_\t_
3\tthe\tthe\tDET\tDT\t_\t4\tdet\t_\t_
4\tcats\tcat\tNOUN\tNNS\t_\t2\tobj\t_\t_
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
def test_cluster_prints_the_partition_and_reports_scores_apart(folder, capsys):
    data = planted()
    data.to_frame().add_prefix("f").to_csv("counts.csv")
    data.gold.to_csv("gold.csv")
    (folder / "links.txt").write_text("v0 = v1\nv1 != v2\n")
    options = "--recipe raw --seed 4 --gold gold.csv --constraints links.txt"
    assert main(["cluster", "counts.csv", *options.split()]) == 0
    printed = capsys.readouterr()
    links = vc.Constraints([("v0", "v1")], [("v1", "v2")])
    expected = vc.cluster(data, "raw", seed=4, constraints=links).partition()
    pd.testing.assert_frame_equal(pd.read_csv(StringIO(printed.out)), expected.reset_index())
    assert "ami" in printed.err


def test_an_ambiguous_file_names_the_flag_that_settles_it(folder, capsys):
    (folder / "counts.csv").write_bytes("verb,NP,PP\ncréer,1,2\n".encode("cp1252"))
    assert main(["cluster", "counts.csv"]) == 1
    assert "--encoding" in capsys.readouterr().err
    assert main(["cluster", "counts.csv", "--encoding", "cp1252"]) == 0
    assert capsys.readouterr().out == "verb,cluster\ncréer,1\n"


def test_a_missing_file_is_one_line(capsys):
    assert main(["cluster", "absent.csv"]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert "absent.csv" in printed.err


def test_extract_writes_what_cluster_reads(folder, capsys):
    (folder / "corpus.conllu").write_text(SENTENCE)
    assert main(["extract", "corpus.conllu", "--out", "out"]) == 0
    assert set(vc.read_instances("out/instances.csv")["verb"]) == {"chase"}
    assert main(["cluster", "out/counts.csv"]) == 0
    assert capsys.readouterr().out == "verb,cluster\nchase,1\n"


def test_an_ambiguous_gold_file_has_a_flag_of_its_own(folder, capsys):
    (folder / "counts.csv").write_text("verb,NP\nput,1\nset,2\nrun,3\nfly,4\n")
    (folder / "gold.txt").write_text("put set\nrun fly\n")
    command = ["cluster", "counts.csv", "--recipe", "raw", "--gold", "gold.txt"]
    assert main(command) == 1
    assert "--gold-layout 'verbs-only'" in capsys.readouterr().err
    assert main([*command, "--gold-layout", "verbs-only"]) == 0
    assert "2 gold classes over 4 verbs" in capsys.readouterr().err


def test_a_question_names_the_flag_that_settles_it(tmp_path, capsys):
    table = tmp_path / "uses.csv"
    table.write_text("form,lemma2,frame,length\na,hand,DO,3\nb,hand,DO,5\nc,mail,PD,7\n")
    reading = ["cluster", str(table), "--verb-column", "lemma2"]
    assert main(reading) == 1
    assert "Pass --count-column False or --count-column 'length'" in capsys.readouterr().err
    for settled in (["--count-column", "False"], ["--ignore-columns", "length", "1"]):
        assert main([*reading, *settled]) == 0
        out, err = capsys.readouterr()
        assert "each row counted once" in err and out.splitlines()[1].startswith("hand,")
