import pytest

from verbclust_lab.widgets.workbench.catalogue import PANELS


@pytest.mark.parametrize("name", [name for name, entry in PANELS.items() if entry.task])
def test_a_tab_has_a_script_to_draw_it(name):
    assert PANELS[name].parts[name].script.is_file()
