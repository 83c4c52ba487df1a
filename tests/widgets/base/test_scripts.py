import json
import re
from pathlib import Path

import pytest

from verbclust_lab import widgets
from verbclust_lab.widgets.base.scripts import link, read_module


def written(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, "utf-8")
    return read_module(folder / "main.js")


def test_a_script_is_sent_once_after_its_imports_and_brings_its_stylesheet(tmp_path):
    entry = written(
        tmp_path,
        main_js='import {\n  a,\n} from "./a.js";\nimport b from "./b.js";\n// from "./c.js"',
        a_js=f'import b from "../{tmp_path.name}/b.js";',
        b_js="export default 'é';",
        a_css=".a {}",
        b_css=".b {}",
    )
    script, styles = link(entry)
    b, a, main = json.loads(script.rpartition("default widgetOf(")[2].removesuffix(");"))
    assert "'é'" in b[0] and a[:2] == ["import b from ", 0]
    assert [piece for piece in main if isinstance(piece, int)] == [1, 0]
    assert styles.endswith(".b {}\n.a {}")


def test_a_circle_of_scripts_is_named(tmp_path):
    entry = written(
        tmp_path, main_js='import "./a.js";', a_js='import "./b.js";', b_js='import "./a.js";'
    )
    with pytest.raises(ImportError, match="a.js imports b.js imports a.js"):
        link(entry)


def test_every_name_that_a_script_imports_is_exported_and_every_stylesheet_has_a_script():
    """The type checker does not report on the scripts in .ci/js/unchecked.txt."""
    folder, imports = Path(widgets.__file__).parent, 0
    for script in folder.rglob("*.js"):
        text = script.read_text("utf-8")
        for names, path in re.findall(r'^import \{([^}]*)\} from "(.+)"', text, re.MULTILINE):
            source = (script.parent / path).read_text("utf-8")
            exported = re.findall(r"^export (?:async )?\w+ (\w+)", source, re.MULTILINE)
            assert {name.split()[0] for name in names.split(",") if name.strip()} <= {*exported}
            imports += 1
    assert imports > 50
    alone = [each.name for each in folder.rglob("*.css") if not each.with_suffix(".js").exists()]
    assert alone == ["theme.css"]
