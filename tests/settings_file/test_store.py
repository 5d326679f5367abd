import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.errors import SettingsError
from ornimetrics.settings_file import secrets, text
from ornimetrics.settings_file.store import LAST_GOOD, SettingsStore, checked

WRITTEN = """\
# My feeder
cameras:
  - name: Façade feeder  # by the door
    source: rtsp://admin:p@ss/w#rd@camera/main

# Solar in winter
power: saver
mqtt: {url: "mqtt://broker", username: no, password: 0123}
species:
  block: [eurasian blue tit]
"""


@pytest.fixture
def store(tmp_path):
    (tmp_path / "settings.yaml").write_text(WRITTEN)
    return SettingsStore(tmp_path / "settings.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_as_people_save_it(tmp_path, encoding):
    (tmp_path / "s.yaml").write_bytes(WRITTEN.replace("\n", "\r\n").replace(" ", "\xa0").encode(encoding))
    read = SettingsStore(tmp_path / "s.yaml").settings
    assert (read.cameras[0].id, read.cameras[0].name) == ("facade_feeder", "Façade feeder")
    assert (read.mqtt.username, read.mqtt.password) == ("no", "0123")
    assert read.species.block == {"Cyanistes caeruleus"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name: x\ncamras: []", "line 2: camras: there is no such setting; did you mean 'cameras'?"),
        ("cameras:\n  - source: a\n  - name: b", "line 3: cameras[2].source: this is required."),
        ("place:\n  latitude: 52,2\n  longitude: 0", "line 2: place.latitude: expected a number from -90 to 90."),
        ("place: {latitude: nan, longitude: 0}", "place.latitude: expected a number"),
        ("power: normal\npower: saver", "line 2: 'power' is given twice."),
        ("name: x\n\tpower: saver", "line 2: indent with spaces, not tabs"),
        ("time_zone: Mars/Olympus", "line 1: time_zone: expected a time zone"),
        ("models: {detector: best}", "There is no detector model called 'best'"),
        (
            "name: x\nmodels:\n  detector: no",
            "line 3: models.detector: There is no detector model called 'off'. Choose",
        ),
        ("models: {detector: [off]}", "models.detector: expected"),
        ("models: {detecter: off}", "models.detecter: there is no such setting; did you mean 'detector'?"),
        ("mqtt: {url: 'http://user:secret@x'}", "mqtt.url: expected an address"),
        ("cameras: [{id: station, source: a}]", "'station' is taken"),
        ("cameras: [{source: [a]}]", "cameras[1].source: expected"),
        ("cameras: sample", "cameras: expected a list"),
        ('name: "two\\x85lines"', "name: expected one line of text"),
        ("mqtt:\n  url: mqtt://x\n  password: *secret1", "line 3: a value that starts with !, & or * needs quotes"),
        ("mqtt:\n  url: mqtt://x\n  password: &secret1", "line 3: a value that starts with"),
        ("mqtt:\n  url: mqtt://x\n  password: !secret mqtt", "line 3: a value that starts with"),
        (f"cameras: [{'{source: a},' * 17}]", "cameras: expected at most 16 entries"),
        ("just words", "line 1: expected settings"),
    ],
)
def test_a_bad_file_gives_one_line_with_the_cause(tmp_path, content, message):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(SettingsError) as caught:
        SettingsStore(tmp_path / "s.yaml")
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)
    assert "secret" not in str(caught.value).replace("!secret", "")


@pytest.mark.parametrize("word", ["off", "Off", "'off'", "false", "False", "no", "NO"])
def test_any_of_yamls_words_turns_a_model_off(tmp_path, word):
    (path := tmp_path / "s.yaml").write_text(f"models: {{second_opinion: {word}}}")
    store = SettingsStore(path)
    assert store.settings.models == {"second_opinion": "off"}
    for choice in (None, False):  # as JSON gives them
        store.update({"models": {"second_opinion": choice}})
    assert SettingsStore(path).settings.models == {"second_opinion": "off"}


def test_an_update_keeps_the_comments_of_other_sections(store):
    store.update({"power": "paused", "name": "Garden", "species": None})
    expected = WRITTEN.replace("saver", "paused").partition("species:")[0] + "name: Garden\n"
    assert store.path.read_text() == expected
    assert store.path.stat().st_mode & 0o077 == 0


def test_hidden_passwords_come_back_only_for_the_same_address(store):
    before, shown = store.settings, secrets.hide(store.document)
    assert "w#rd" not in str(shown)
    assert "0123" not in str(shown)
    store.update(shown)
    assert store.settings == before
    for change in (
        {"cameras": [shown["cameras"][0] | {"source": "rtsp://admin:***@elsewhere/main"}]},
        {"mqtt": shown["mqtt"] | {"url": "mqtt://elsewhere"}},
    ):
        with pytest.raises(SettingsError, match="password again"):
            store.update(change)


def test_a_bad_edit_keeps_the_last_settings_and_is_not_overwritten(store):
    store.path.write_text("power: turbo")
    with pytest.raises(SettingsError, match="Correct the settings file first"):
        store.update({"name": "x"})
    assert (store.settings.power, store.path.read_text()) == ("saver", "power: turbo")
    store.path.write_text("power: normal")
    store.reload()
    assert (store.settings.power, store.problem) == ("normal", None)


def test_a_file_that_is_caught_half_saved_removes_no_camera(store):
    for content in ("", WRITTEN.replace("saver", "paused")):
        store.path.write_text(content)
        store.poll()
        assert (len(store.settings.cameras), store.settings.power, store.problem) == (1, "saver", None)
    store.poll()
    assert store.settings.power == "paused"


def test_the_command_line_adds_to_the_file_and_is_not_stored(store):
    both = SettingsStore(store.path, {"name": "Default"}, {"cameras": [{"source": "a.mp4"}, {"source": "b.mp4"}]})
    both.update({"power": "normal"})
    assert [camera.id for camera in both.settings.cameras] == ["facade_feeder", "camera", "camera_2"]
    assert both.settings.name == "Default"
    assert "a.mp4" not in store.path.read_text()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp"]), min_size=1, max_size=40))
def test_any_name_survives_the_file(name):
    old = text.parse(WRITTEN, "")
    new = checked(old | {"name": name, "cameras": [{"name": name, "source": name}]})
    assert text.parse(text.rewrite(WRITTEN, old, new), "") == new


@pytest.mark.parametrize("content", [None, "", "# My feeder\n", "\0" * 40])
def test_an_emptied_or_deleted_file_keeps_the_last_good_settings_even_over_a_restart(store, content):
    store.poll()
    before = store.settings
    store.path.unlink()
    if content is not None:
        store.path.write_text(content)
    store.poll()
    store.poll()
    restarted = SettingsStore(store.path)
    for one in (store, restarted):
        assert one.settings == before
        assert "is empty or gone" in one.problem
    restarted.update({"power": "paused"})
    assert (store.path.read_text(), restarted.problem) == (WRITTEN.replace("saver", "paused"), None)
    assert store.path.with_name(LAST_GOOD).stat().st_mode & 0o077 == 0


def test_a_change_while_an_editor_has_the_file_truncated_loses_neither_the_settings_nor_the_edit(store):
    with store.path.open("w") as editor:
        with pytest.raises(SettingsError, match="being saved"):
            store.update({"power": "paused"})
        editor.write(f"{WRITTEN}name: Garden\n")
    store.update({"power": "paused"})
    assert (len(store.settings.cameras), store.settings.name, store.settings.power) == (1, "Garden", "paused")


def test_having_no_settings_on_purpose_is_no_problem(store):
    store.update(dict.fromkeys(store.document))
    for one in (store, SettingsStore(store.path)):
        one.poll()
        assert (one.document, one.problem) == ({}, None)


def test_keys_in_the_path_are_hidden_and_each_stream_gets_its_own_back(store):
    camera = {"id": "door", "source": "rtsps://nvr:7441/mainKey", "substream": "rtsps://nvr:7441/subKey"}
    store.update({"cameras": [camera]})
    (shown,) = secrets.hide(store.document)["cameras"]
    assert "Key" not in str(shown)
    store.update({"cameras": [shown | {"name": "Back door"}]})
    assert store.document["cameras"] == [camera | {"name": "Back door"}]
    with pytest.raises(SettingsError, match="type all of it"):
        store.update({"cameras": [shown | {"source": "rtsps://me:new@nvr:7441/***"}]})
