"""How hard the station works."""

from ornimetrics.mqtt.entity import Entity, Role, State
from ornimetrics.settings.model import Power

ENTITIES = (
    Entity(
        key="power",
        platform="select",
        name="Power",
        roles=(Role.STATION,),
        icon="mdi:leaf",
        entity_category="config",
        options=tuple(Power),
        state=lambda core, _: State(core.settings.power),
        command=lambda core, option: core.update_settings({"power": option}),
    ),
)
