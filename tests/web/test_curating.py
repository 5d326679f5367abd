import time

from ornimetrics.journal import retention
from ornimetrics.journal.privacy import expire_people
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip, Phase
from ornimetrics.settings.model import Privacy
from tests.support.scripted import TIT, sighting


async def test_deleting_takes_the_files_and_counts_and_passes_on_a_first_record(api):
    first, second = (sighting(species=TIT, strong=True) for _ in range(2))
    present = sighting(phase=Phase.ARRIVED, picture=None, frame=None, crops=())
    await api.emit(first, second, present)
    await api.api("POST", "visits/delete", {"visits": [first.id, present.id]}, 409)
    await api.api("POST", "visits/delete", {"visits": [first.id, "unknown"]}, 404)
    async with api.http.ws_connect("ws") as socket:
        await api.api("POST", "visits/delete", {"visits": [first.id]})
        while (message := await socket.receive_json())["type"] != "deleted":
            pass
    assert message["visits"] == [first.id]
    await api.get(f"visits/{first.id}", 404)
    assert (await api.get(f"visits/{second.id}"))["first_record"]
    assert (await api.get("today"))["seen"] == 2
    assert {path.name[:32] for path in api.core.data.glob("media/*/*")} == {second.id}


async def test_a_visit_corrected_to_a_person_shows_nothing_and_loses_its_files_after_a_day(api):
    bird, mistake = sighting(at=time.time() - 9), sighting()
    await api.emit(bird, mistake, Clip(mistake.id, b"clip"))
    person = {"visits": [mistake.id], "kind": "person"}
    batch = await api.api("POST", "corrections", person, 201)
    shown = await api.get(f"visits/{mistake.id}")
    assert (shown["picture"], shown["media"], await api.value("feeder", "last_visit")) == (None, {}, bird.id)
    for role in ("picture", "frame", "crop-0", "clip?original"):
        await api.get(f"visits/{mistake.id}/{role}", 404)
    await api.api("DELETE", f"corrections/{batch['id']}")
    assert await api.get(f"visits/{mistake.id}/picture") == b"picture"

    await api.api("POST", "corrections", person, 201)
    for hours, privacy, files in ((23, Privacy(), 4), (25, Privacy(keep_people=True), 4), (25, Privacy(), 0)):
        expire_people(api.core.visit_store.journal, time.time() + hours * 3600, privacy)
        assert len(list(api.core.data.glob(f"media/*/{mistake.id}*"))) == files
    assert await api.get(f"visits/{bird.id}/picture") == b"picture"


async def test_features_of_old_visits_expire_unless_the_user_has_touched_them(api):
    plain, starred, corrected = (sighting(Kind.FOX, at=time.time() - 40 * 86400) for _ in range(3))
    await api.emit(plain, starred, corrected)
    await api.api("POST", "visits/favourite", {"visits": [starred.id]})
    await api.api("POST", "corrections", {"visits": [corrected.id], "kind": "cat"}, 201)
    journal = api.core.visit_store.journal
    retention.expire_features(journal, time.time())
    kept = {row[0] for row in journal.database.execute("SELECT id FROM features JOIN visits ON number = visit")}
    assert kept == {starred.id, corrected.id}


async def test_names_are_found_as_people_type_them(api):
    async def found(text):
        return [name["common_name"] for name in (await api.get(f"names?q={text}"))["names"]]

    await api.emit(sighting(species=TIT))
    assert await found("") == ["Eurasian Blue Tit"]
    assert (await found("tit"))[0] == "Eurasian Blue Tit"
    assert (await found("annas humming"))[0] == "Anna's Hummingbird"
    assert (await found("Coloeus monedula"))[0] == "Eurasian Jackdaw"
    assert await found("zzzz") == []
