import pytest

from ornimetrics.evaluation.labels import LabelError, read_labels
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Place

CLEAN = "file,kind,species,lat,lon\nsub/é a.jpg,,Cyanistes caeruleus,52.2,-0.12\nb.mp4,rodent,,,\nc.jpg,,,,\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("sub/é a.jpg", "b.mp4", "c.jpg"):
        (tmp_path / name).touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return [(label.path.name, label.kind, label.species, label.place) for label in read_labels(tmp_path)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("52.2", "52,2").replace("0.12", "0,12"),
        CLEAN.replace(",", "\t"),
        "My garden,,,,\n\n" + CLEAN + ",,,,\n\n",
        CLEAN.replace("file,kind", " File , Kind").replace("rodent", "Rats").replace("sub/", "sub\\"),
        CLEAN.replace("Cyanistes caeruleus", "eurasian blue tit"),
        CLEAN.replace("Cyanistes caeruleus", "Parus caeruleus").replace("é", "e\u0301"),
    ],
)
def test_tables_as_people_and_spreadsheets_save_them(read, text):
    assert read(text) == [
        ("é a.jpg", Kind.BIRD, "Cyanistes caeruleus", Place(52.2, -0.12)),
        ("b.mp4", Kind.RODENT, None, None),
        ("c.jpg", None, None, None),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rodent", "ratt", "line 3: 'ratt' is not a kind"),
        ("b.mp4", "gone.mp4", "line 3: there is no file 'gone.mp4'"),
        ("52.2", "522", "line 2: lat '522' is out of range"),
        ("52.2", "52,2", "line 2: it has more cells"),
        ("-0.12", "", "line 2: give both"),
        ("Cyanistes caeruleus", "Blue tti", "line 2: 'Blue tti' is not a known species"),
        ("kind,species", "animal,name", "line 2: 'Cyanistes caeruleus' is under 'name'"),
        ("lat,lon", "Species,lon", "line 1: two columns give the species"),
        ("file,", "photo,", "no row has the heading 'file'"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, old, new, message):
    with pytest.raises(LabelError, match=message):
        read(CLEAN.replace(old, new))


def test_another_encoding_is_named(read):
    with pytest.raises(LabelError, match="not UTF-8"):
        read(CLEAN, "cp1252")
