import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.settings_file.store import SOURCES, SettingsStore
from tests.support.scripted import FEEDER, scripted_station, sighting

NAMES = st.sampled_from(["Feeder", "feeder", "Кормушка", "鳥", None])


def ids_after(path, cameras, overrides=None):
    """As a station that starts on a file with these names and addresses finds them."""
    path.write_text(yaml.safe_dump({"cameras": [{"name": name, "source": source} for name, source in cameras]}))
    store = SettingsStore(path, overrides=overrides)
    store.poll()
    return {camera.source: camera.id for camera in store.settings.cameras}


@settings(derandomize=True, max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "add", "remove", "turn", "move"]), st.integers(0, 5), NAMES), max_size=10
    )
)
def test_whatever_is_edited_by_hand_an_id_stays_with_its_camera(tmp_path_factory, steps):
    path, cameras, owners = tmp_path_factory.mktemp("ids") / "settings.yaml", [], {}
    for number, (step, place, name) in enumerate(steps):
        if step == "add":
            cameras.insert(place, (name, f"{number}/0"))
        elif step == "turn":
            cameras.reverse()
        elif place < len(cameras):
            its_name, source = cameras.pop(place)
            if step == "move":  # to another address, or a new password
                cameras.insert(place, (its_name, f"{source}/{number}"))
        for source, identifier in ids_after(path, cameras).items():
            assert owners.setdefault(identifier, source.split("/")[0]) == source.split("/")[0]
        assert len(set(owners.values())) == len(owners)


def test_a_camera_keeps_its_id_when_it_is_renamed_swaps_addresses_or_is_put_back(tmp_path):
    path = tmp_path / "settings.yaml"
    assert ids_after(path, [("Feeder", "a"), ("Pond", "b")]) == {"a": "feeder", "b": "pond"}
    assert ids_after(path, [("Feeder", "b"), ("Pond", "a")]) == {"b": "feeder", "a": "pond"}
    assert ids_after(path, [("Feeder", "c"), ("Old feeder", "b")]) == {"c": "feeder_2", "b": "feeder"}
    assert ids_after(path, [("Pond", "a")]) == {"a": "pond"}


def test_the_command_lines_cameras_keep_their_ids_too(tmp_path):
    path, one, other = tmp_path / "settings.yaml", {"source": "rtsp://admin:secret@a"}, {"source": "b"}
    first = ids_after(path, [], {"cameras": [one, other]})
    assert ids_after(path, [("鳥", "c")], {"cameras": [other, one]}) == first | {"c": "camera_3"}
    assert "secret" not in (tmp_path / SOURCES).read_text()


async def test_a_new_camera_does_not_take_over_a_removed_ones_visits(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(visit := sighting())
        await station.api("PATCH", "settings", {"cameras": []})
        assert (await station.api("POST", "cameras", FEEDER["cameras"][0], 201))["id"] == "feeder_2"
    async with scripted_station(tmp_path, None) as station:
        assert await station.value("feeder_2", "visits_today") == 0
        assert (await station.get(f"visits/{visit.id}"))["source_name"] == "Feeder"
        assert (await station.get("status"))["removed_sources"] == {"feeder": "Feeder"}


async def test_an_id_that_only_the_journal_knows_is_not_given_out(tmp_path):
    async with scripted_station(tmp_path) as station:
        await station.emit(sighting(camera="pond"))
    async with scripted_station(tmp_path) as station:
        pond = {"name": "Pond", "source": "rtsp://127.0.0.1:9/pond"}
        assert (await station.api("POST", "cameras", pond, 201))["id"] == "pond_2"
        assert (await station.api("POST", "cameras", pond | {"id": "pond", "source": "sample"}, 201))["id"] == "pond"
