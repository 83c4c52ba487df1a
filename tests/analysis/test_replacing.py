import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table
from verbclust_lab.analysis.storage.replacing import WouldReplace


@pytest.fixture
def path(tmp_path):
    return analysis().save(tmp_path / "study.vclab")


def test_other_data_does_not_replace_the_file_unasked(path):
    sitting, content = vc.Analysis.open(path), path.read_bytes()
    sitting.load(table()[:5])
    assert sitting._now().path is None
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
