import sqlite3
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.journal import corrections, counts, reading, retention, writing
from ornimetrics.journal.database import NewerJournalError
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.life_list import on_life_list
from ornimetrics.messages.sight import Phase
from tests.support.scripted import TIT, sighting


@pytest.fixture
def journal(tmp_path):
    opened = Journal(tmp_path)
    yield opened
    opened.close()


def test_a_first_record_needs_strong_evidence_or_the_users_word(journal):
    weak, other = sighting(species=TIT), sighting(species=TIT)
    assert not writing.save(journal, weak)
    assert not writing.save(journal, other)
    assert not writing.save(journal, sighting(species=TIT, strong=True), test=True)
    assert not writing.save(journal, sighting(species=TIT, strong=True, phase=Phase.ARRIVED))
    assert reading.get(journal, other.id).review == "first_record"
    assert corrections.confirm(journal, 1, [weak.id], 0) == [weak.id]
    assert reading.get(journal, other.id).review is None
    assert not writing.save(journal, sighting(species=TIT, strong=True))


def test_a_later_phase_does_not_undo_a_correction_and_can_withdraw_a_frame(journal):
    arrived = sighting(species=TIT, phase=Phase.ARRIVED)
    writing.save(journal, arrived)
    frame = journal.media.path(arrived.id, "frame")
    journal.database.execute("UPDATE visits SET kind = 'nothing', species = NULL, corrected = 1")
    writing.save(journal, replace(arrived, phase=Phase.ENDED, frame=None))
    visit = reading.get(journal, arrived.id)
    assert (visit.kind, visit.answer.species, visit.open) == ("nothing", TIT, False)
    assert visit.media == {"picture", "crop-0"}
    assert not frame.exists()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["save", "test", "nothing", "delete"]), st.integers(0, 4), st.booleans())))
def test_counts_always_agree_with_the_visits(steps):
    journal = Journal(Path("/nonexistent"))  # in memory
    for step, number, named in steps:
        if step in {"save", "test"}:
            seen = sighting(species=TIT if named else None, at=number * 500, id=str(number), strong=True)
            writing.save(journal, replace(seen, picture=None, frame=None, crops=()), test=step == "test")
        else:
            change = "DELETE FROM visits" if step == "delete" else "UPDATE visits SET kind = 'nothing', corrected = 1"
            journal.database.execute(f"{change} WHERE id = ?", (str(number),))
    expected = Counter(visit.species for visit in reading.find(journal, reading.VisitFilter(counted=True), 10))
    assert {tally.species: tally.visits for tally in counts.tallies(journal, 0, 9000)} == expected
    assert on_life_list(journal, TIT) == (TIT in expected) == bool(reading.last_named(journal, "sight"))
    journal.close()


def test_only_the_features_of_old_uncorrected_visits_expire(journal):
    old, confirmed, recent = sighting(at=0), sighting(at=0), sighting(at=99e5)
    for visit in (old, confirmed, recent):
        writing.save(journal, visit)
    corrections.confirm(journal, 1, [confirmed.id], 0)
    retention.expire_features(journal, 1e7)
    kept = journal.database.execute("SELECT id FROM features JOIN visits ON number = visit")
    assert {row[0] for row in kept} == {confirmed.id, recent.id}


def test_a_newer_journal_is_refused_untouched(tmp_path):
    sqlite3.connect(tmp_path / "journal.db").execute("PRAGMA user_version = 99").connection.close()
    before = (tmp_path / "journal.db").read_bytes()
    with pytest.raises(NewerJournalError, match="newer Ornimetrics"):
        Journal(tmp_path)
    assert (tmp_path / "journal.db").read_bytes() == before
