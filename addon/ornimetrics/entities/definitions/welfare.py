"""Whether a person should look at a bird."""

from ornimetrics.entities.description import DeviceRole, EntityDescription, State
from ornimetrics.entities.view import DeviceView


def _flags(view: DeviceView) -> State:
    flags = view.journal.open_flags()
    newest = view.journal.describe_flag(flags[0]) if flags else {}
    shown = {key: newest.get(key) for key in ("visit", "label", "individual_name", "reason", "picture", "clip")}
    return State(bool(flags), {"count": len(flags)} | shown)


def _baseline(view: DeviceView) -> State:
    assert view.source
    baseline = view.journal.baseline(view.source)
    return State(baseline.pop("status"), baseline)


ENTITIES = (
    EntityDescription(
        key="welfare",
        platform="binary_sensor",
        name="Welfare",
        roles=(DeviceRole.STATION,),
        icon="mdi:heart-pulse",
        state=_flags,
    ),
    EntityDescription(
        key="welfare_alert",
        platform="event",
        name="Welfare alert",
        roles=(DeviceRole.STATION,),
        icon="mdi:heart-pulse",
        event_types=("motionless", "appearance"),
        deliver_late=True,
    ),
    EntityDescription(
        key="welfare_baseline",
        platform="sensor",
        name="Welfare baseline",
        roles=(DeviceRole.CAMERA,),
        icon="mdi:school",
        entity_category="diagnostic",
        state=_baseline,
    ),
)
