"""The words that the integration itself puts together, in Home Assistant's language."""

from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.helpers.translation import async_get_translations

from .const import DOMAIN


@dataclass(frozen=True)
class Words:
    """From `common` in the translation files. Home Assistant fills any gap with English."""

    _texts: dict[str, str]

    def __call__(self, key: str, **values: object) -> str:
        return self._texts[f"component.{DOMAIN}.common.{key}"].format(**values)

    def count(self, key: str, count: int) -> str:
        return self(f"{key}_{'one' if count == 1 else 'other'}", count=count)

    def kind(self, kind: str) -> str:
        return self._texts.get(f"component.{DOMAIN}.selector.kind.options.{kind}", kind)


async def load_words(hass: HomeAssistant) -> Words:
    texts: dict[str, str] = {}
    for category in ("common", "selector"):
        texts |= await async_get_translations(hass, hass.config.language, category, {DOMAIN})
    return Words(texts)
