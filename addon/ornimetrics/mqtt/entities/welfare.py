"""Whether a person should look at a bird."""

from ornimetrics.core.core import Core
from ornimetrics.mqtt.entity import Device, Entity, Role, State


def _flags(core: Core, _: Device) -> State:
    welfare = core.learning.welfare
    flags = welfare.open_flags()
    newest = core.visit_store.cached(("flag", flags[0]), lambda: welfare.describe(flags[0])) if flags else None
    shown = {key: (newest or {}).get(key) for key in ("visit", "label", "reason", "picture", "clip")}
    return State(bool(flags), {"count": len(flags)} | shown)


def _baseline(core: Core, device: Device) -> State:
    baseline = core.learning.welfare.baseline(device.key)
    return State(baseline.pop("status"), baseline)


ENTITIES = (
    Entity(
        key="welfare",
        platform="binary_sensor",
        name="Welfare",
        roles=(Role.STATION,),
        icon="mdi:heart-pulse",
        state=_flags,
    ),
    Entity(
        key="welfare_alert",
        platform="event",
        name="Welfare alert",
        roles=(Role.STATION,),
        icon="mdi:heart-pulse",
        event_types=("motionless", "appearance"),
        lasting=True,
    ),
    Entity(
        key="welfare_baseline",
        platform="sensor",
        name="Welfare baseline",
        roles=(Role.CAMERA,),
        icon="mdi:school",
        entity_category="diagnostic",
        state=_baseline,
    ),
)
