import pytest

import verbclust_lab as vc
from tests.corpus.treebank_server import TOY, serving


@pytest.fixture
def server(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("VERBCLUST_TREEBANKS", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def test_a_treebank_is_fetched_once_and_shows_its_licence(server, tmp_path, capsys):
    for name in ("English-Toy", " UD_English-Toy"):
        folder = vc.download_treebank(name, cache=tmp_path)
        assert "Licence: CC BY-SA 4.0." in capsys.readouterr().out
    assert len(server.asked) == 1
    assert len(vc.extract(folder).uses) == 8


@pytest.mark.parametrize(
    ("body", "promised"),
    [
        (TOY[:300], len(TOY)),
        (TOY[:300], None),
        (TOY[:-8] + bytes(8), None),
        (b"<html>Log in to this network</html>", None),
    ],
    ids=["cut off", "cut short", "wrong checksum", "a web page"],
)
def test_a_broken_download_keeps_nothing_and_can_be_tried_again(server, tmp_path, body, promised):
    server.body, server.promised = body, promised
    with pytest.raises(ValueError, match="damaged or incomplete"):
        vc.download_treebank("English-Toy", cache=tmp_path, progress=False)
    assert list(tmp_path.glob("*/*")) == []
    server.body, server.promised = TOY, None
    assert (vc.download_treebank("English-Toy", cache=tmp_path) / "LICENSE.txt").exists()


def test_an_unknown_name_is_refused(server, tmp_path):
    with pytest.raises(ValueError, match="no treebank 'English-Tyo'"):
        vc.download_treebank("English-Tyo", cache=tmp_path)
    for name in ("German", "../English-Toy", ""):
        with pytest.raises(ValueError, match="not a treebank's name"):
            vc.download_treebank(name, cache=tmp_path)
    assert len(server.asked) == 1


def test_a_download_can_be_stopped(server, tmp_path):
    def stop(share, text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vc.download_treebank("English-Toy", cache=tmp_path, progress=stop)
    assert list(tmp_path.glob("*/*")) == []


def test_each_release_is_fetched_and_kept_apart(server, tmp_path, capsys):
    latest = vc.download_treebank("English-Toy", cache=tmp_path)
    assert vc.download_treebank("English-Toy", release="2.16", cache=tmp_path) != latest
    assert [path.rpartition("/")[2] for path in server.asked] == ["r2.18.tar.gz", "r2.16.tar.gz"]
    assert "release 2.16. Licence" in capsys.readouterr().out
    with pytest.raises(ValueError, match="Release 2.3 .* has no treebank"):
        vc.download_treebank("English-Toy", release="2.3", cache=tmp_path)
    for release in (2.1, "latest"):
        with pytest.raises(ValueError, match="release must be text such as '2.18'"):
            vc.download_treebank("English-Toy", release=release, cache=tmp_path)
