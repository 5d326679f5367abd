import time
from dataclasses import replace

from ornimetrics.journal import retention
from ornimetrics.journal.privacy import expire_people
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Clip, Phase
from ornimetrics.settings.model import Privacy
from tests.support.scripted import TIT, bout, sighting


async def test_deleting_takes_the_counts_and_passes_on_a_first_record(api):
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
    await api.api("POST", "deleted-visits/erase", {"visits": [first.id]})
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


async def test_each_change_is_undone_from_its_own_visit_and_leaves_the_rest_of_its_batch(api):
    async def read(visit):
        return await api.get(f"visits/{visit.id}")

    one, other = (sighting(species=TIT, crops=(), at=time.time() - age) for age in (9, 1))
    await api.emit(one, other)
    both, untouched = {"visits": [one.id, other.id]}, await read(other)
    confirmed = await api.api("POST", "visits/confirm", both, 201)
    assert [event.data["visit"] for event in api.events if event.entity == "first_species"] == [one.id]
    corrected = await api.api("POST", "corrections", both | {"kind": "cat"}, 201)
    await api.api("DELETE", f"corrections/{confirmed['id']}?visit={other.id}", status=404)
    for batch in (corrected, confirmed):
        assert (await read(other))["correction"] == batch["id"]
        await api.api("DELETE", f"corrections/{batch['id']}?visit={other.id}")
    assert (await read(other), (await read(one))["kind"]) == (untouched, "cat")
    await api.api("DELETE", f"corrections/{corrected['id']}")
    await api.api("DELETE", f"corrections/{confirmed['id']}")
    listed = await api.get("species")
    assert (listed["species"], [bird["species"] for bird in listed["unconfirmed"]]) == ([], [TIT])


async def test_a_dismissed_alert_stays_away_until_the_next_intruder_or_another_kind(api):
    async def alerts():
        return [one["visit"] for one in (await api.get("today"))["intruders"]]

    early, rat, cat = (
        sighting(kind, at=time.time() - age) for kind, age in ((Kind.RODENT, 90), (Kind.RODENT, 60), (Kind.CAT, 9))
    )
    await api.emit(early, rat, cat)
    both = {"visits": [cat.id, rat.id]}
    for dismissed, left in ((True, []), (False, both["visits"]), (True, [])):
        await api.api("POST", "intruders/dismiss", both | {"dismissed": dismissed})
        assert await alerts() == left
    await api.emit(late := sighting(Kind.RODENT, at=time.time() - 999))  # from a battery camera
    assert await alerts() == [late.id]
    await api.api("POST", "corrections", {"visits": [cat.id], "kind": "rodent"}, 201)
    assert await alerts() == [cat.id]


async def test_the_best_visits_are_starred_then_new_then_sharp_and_never_what_is_no_bird(api):
    def seen(age, quality, species=TIT):
        visit = sighting(species=species, strong=True, at=time.time() - age)
        return replace(visit, crops=(replace(visit.crops[0], quality=quality),))

    async def best(query):
        return [one["visit"] for one in (await api.get(f"highlights{query}"))["visits"]]

    first, blurred, sharp, nameless = seen(9, 0.5), seen(8, 0.2), seen(7, 0.9), seen(6, 1, None)
    song = bout("Pica pica", time.time())
    await api.emit(first, blurred, sharp, nameless, song, sighting(Kind.RODENT))
    assert await best("") == [first.id, sharp.id, blurred.id, nameless.id, song.id]
    assert await best(f"?species={TIT}&limit=2") == [sharp.id, first.id]
    await api.api("POST", "visits/favourite", {"visits": [blurred.id]})
    assert await best("/species") == [blurred.id, nameless.id, song.id]
    assert await api.get("visits/count?sense=sight") == {"total": 5}
    await api.emit(sighting(species=TIT, sample=True))
    assert [one["sample"] for one in (await api.get(f"highlights?species={TIT}"))["visits"]] == [False] * 3 + [True]
