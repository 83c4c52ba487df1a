import threading

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table
from verbclust_lab.io.files.writer import WouldReplace


@pytest.fixture
def path(tmp_path):
    return analysis().save(tmp_path / "study.vclab")


def test_other_data_does_not_replace_the_file_unasked(path):
    sitting, content = vc.Analysis.open(path), path.read_bytes()
    sitting.load(table()[:5])
    assert sitting.snapshot().path is None
    for replace in (None, False):
        with pytest.raises(WouldReplace, match="other data: your data, with 13 verbs"):
            sitting.save(path, replace=replace)
    assert path.read_bytes() == content
    assert len(vc.Analysis.open(sitting.save(path, replace=True)).data) == 5


def test_the_second_of_two_notebooks_does_not_erase_the_first(path):
    first, second = vc.Analysis.open(path), vc.Analysis.open(path)
    for verb in ("run", "say"):
        first.must_link("gaze", verb)
        first.save(path, replace=False)
    with pytest.raises(WouldReplace, match="changed elsewhere"):
        second.save(path)
    assert vc.Analysis.open(path).constraints == first.constraints


def test_a_script_that_is_run_again_replaces_its_own_file(path):
    with pytest.raises(WouldReplace, match="another analysis of these verbs"):
        analysis(seed=1).save(path, replace=False)
    assert vc.Analysis.open(analysis(seed=1).save(path)).settings.seed == 1
    assert list(path.parent.iterdir()) == [path]
    with pytest.warns(UserWarning, match="kept as study.replaced1.vclab"):
        analysis(table()[:5]).save(path)
    assert len(vc.Analysis.open(path.with_name("study.replaced1.vclab")).data) == 13


def linked(verb):
    sitting = analysis()
    sitting.must_link("gaze", verb)
    return sitting


def test_someone_elses_work_on_the_same_table_is_kept(tmp_path):
    path = linked("run").save(tmp_path / "study.vclab")
    further = linked("run")
    further.must_link("gaze", "say")
    further.save(path)
    assert list(tmp_path.iterdir()) == [path]
    with pytest.warns(UserWarning, match="another analysis of these verbs. It is kept as"):
        linked("say").save(path)
    kept = vc.Analysis.open(tmp_path / "study.replaced1.vclab")
    assert kept.constraints == further.constraints


def test_of_two_that_save_together_one_is_refused(path):
    sittings = [vc.Analysis.open(path), vc.Analysis.open(path)]
    together, saved = threading.Barrier(2), []

    def save(sitting):
        together.wait()
        try:
            sitting.save(path)
        except WouldReplace:
            return
        saved.append(sitting)

    for sitting, verb in zip(sittings, ("run", "say"), strict=True):
        sitting.must_link("gaze", verb)
        sitting.wait()
    threads = [threading.Thread(target=save, args=[sitting]) for sitting in sittings]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    (winner,) = saved
    assert vc.Analysis.open(path).constraints == winner.constraints


@pytest.mark.slow
def test_no_export_takes_the_place_of_the_counts_or_of_a_saved_analysis(path, tmp_path):
    counts = tmp_path / "study.xlsx"
    table().rename_axis("verb").to_excel(counts)
    sitting, content = analysis(vc.read_verbs(counts)), counts.read_bytes()
    sitting.annotate(["gaze"], name="looking")
    for export in (sitting.export, sitting.export_lexicon):
        with pytest.raises(WouldReplace, match="study.xlsx was read as input"):
            export(counts)
    assert counts.read_bytes() == content
    report = path.rename(tmp_path / "study.html")
    with pytest.raises(WouldReplace, match="holds an analysis, not a report"):
        sitting.report(report)
