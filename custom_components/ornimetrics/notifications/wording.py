"""What each notification says. Names and reasons come from the station, in its language."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..models import Data
from ..urls import visit_page
from ..words import Words
from .phone import AT_ONCE, Button, Notification, opens

MAX_SPECIES = 5  # in a summary
EVENT_FIELDS = {
    *("event", "event_type", "visit", "sense", "source_name"),
    *("kind", "species", "label", "started", "picture", "test"),
}
"""Those that every station gives, so that one which is updated after the integration loses no alert."""


def clock(moment: datetime) -> str:
    local = dt_util.as_local(moment)
    return f"{local:%H:%M}" if abs(local - dt_util.now()) < timedelta(days=1) else f"{local:%Y-%m-%d %H:%M}"


@dataclass(frozen=True)
class Wording:
    """For one of a station's events, and one phone."""

    words: Words
    station: str
    phone: str
    event: Data

    def intruder(self, snooze: timedelta, snoozed_until: datetime | None) -> Notification:
        """`snoozed_until` is for a test, which gets through and must not suggest that a real one would."""
        message = self._noticed()
        if snoozed_until:
            message += " " + self.words("notify_test_while_snoozed", time=clock(snoozed_until))
        about = self.station, self.phone, self.event["visit"], self.event["kind"]
        buttons = {
            "snooze": Button("snooze_test" if self.event["test"] else "snooze", *about, int(snooze.total_seconds())),
            "not_an_animal": Button("not_an_animal", *about),
        }
        urgent = AT_ONCE | {"push": {"interruption-level": "time-sensitive"}}
        title = self.words("notify_intruder", name=self.event["label"])
        return self._notification(self.event["visit"], title, message, buttons, urgent)

    def welfare(self, advice: str) -> Notification:
        visit = self.event["visit"]
        title = self.words("have_a_look", name=self._name())
        message = f"{self.event['reason']} {advice.strip() or self.words('welfare_advice')}"
        buttons = {"looks_fine": Button("looks_fine", self.station, self.phone, visit, "bird")}
        return self._notification(f"welfare-{visit}", title, message, buttons, {"alert_once": True})

    def species(self) -> Notification:
        title = self._name()
        if milestone := milestone_of(self.event):
            title = self.words(f"notify_{milestone}", name=self.event["label"], days=self.event.get("back_after_days"))
        return self._notification(self.event["visit"], title, self._noticed(), {}, {})

    def revised(self, label: str) -> Notification:
        """It has no buttons, as Snooze would silence an animal that it no longer names."""
        message = f"{self._noticed()} {self.words('notify_first_taken_for', name=self.event['label'])}"
        return self._notification(self.event["visit"], self.words("notify_revised", name=label), message, {}, {})

    def _name(self) -> str:
        label: str = self.event["label"]
        name = self.event.get("individual_name")
        return self.words("named_bird", name=name, species=label) if name else label

    def _noticed(self) -> str:
        key = "notify_seen" if self.event["sense"] == "sight" else "notify_heard"
        time = clock(datetime.fromisoformat(self.event["started"]))
        return self.words(key, source=self.event["source_name"], time=time)

    def _notification(
        self, subject: str, title: str, message: str, buttons: dict[str, Button], data: Data
    ) -> Notification:
        actions = [{"title": self.words(key), "action": button.id} for key, button in buttons.items()]
        data = data | {"image": self.event["picture"], "actions": actions or None}
        title = self.words("marked_test", name=title) if self.event["test"] else title
        return Notification(
            self.phone, subject, title, message, data | opens(visit_page(self.station, self.event["visit"]))
        )


def milestone_of(event: Data) -> str | None:
    milestone = {"first_species": "first_species", "species_return": event["event_type"]}.get(event["event"])
    return str(milestone) if milestone else None


def summary(words: Words, station: str, phone: str, visitors: list[Data] | None) -> Notification:
    """`visitors` is None while the station is away."""
    subject, tap = f"summary-{station}", opens(visit_page(station))
    if visitors is None:
        return Notification(phone, subject, words("offline"), words("offline_why"), tap)
    ranked = sorted((one for one in visitors if not one["sample"]), key=lambda one: -one["visits"])
    named = [one for one in ranked if one["species"]]
    listed = named[:MAX_SPECIES] + [one for one in ranked if one["kind"] != "bird"]
    message = ", ".join(f"{one['label']} {one['visits']}" for one in listed) + "."
    if len(named) > MAX_SPECIES:
        message += " " + words.count("notify_more_species", len(named) - MAX_SPECIES)
    title = words.count("notify_summary", sum(one["visits"] for one in ranked if one["kind"] == "bird"))
    data = {"image": next((one["picture"] for one in named if one["picture"]), None)} | tap
    return Notification(phone, subject, title, message if listed else words("notify_nobody"), data)
