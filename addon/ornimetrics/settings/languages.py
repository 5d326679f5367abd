"""The languages that birds have names in, by BirdNET's codes."""

ENGLISH, BRITISH = "en", "en_uk"
LANGUAGES = {
    "af": "Afrikaans",
    "ar": "العربية",
    "bg": "Български",
    "ca": "Català",
    "cs": "Čeština",
    "da": "Dansk",
    "de": "Deutsch",
    "el": "Ελληνικά",
    ENGLISH: "English (American)",
    BRITISH: "English (British)",
    "es": "Español",
    "fi": "Suomi",
    "fr": "Français",
    "he": "עברית",
    "hr": "Hrvatski",
    "hu": "Magyar",
    "in": "Bahasa Indonesia",
    "is": "Íslenska",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "lt": "Lietuvių",
    "ml": "മലയാളം",
    "nl": "Nederlands",
    "no": "Norsk",
    "pl": "Polski",
    "pt_BR": "Português (Brasil)",
    "pt_PT": "Português (Portugal)",
    "ro": "Română",
    "ru": "Русский",
    "sk": "Slovenčina",
    "sl": "Slovenščina",
    "sr": "Srpski",
    "sv": "Svenska",
    "th": "ไทย",
    "tr": "Türkçe",
    "uk": "Українська",
    "zh": "中文",
}
"""Each as it calls itself."""

_CODES = {code.lower(): code for code in LANGUAGES} | {
    "en_gb": BRITISH,
    "pt": "pt_PT",
    "id": "in",
    "nb": "no",
    "nn": "no",
    "gsw": "de",
}
_WRITE_BRITISH = frozenset(
    """AU BD BW CY FJ FK GB GG GH GI GM HK IE IM IN JE KE LK LS MT MU MW MY NA NG NZ PG PK SG SL SZ TZ UG ZA ZM
    ZW""".split()  # noqa: SIM905 - a word list reads best as words
)


def code_of(tag: str) -> str | None:
    """BirdNET's code for its own, or for a tag such as `en-GB`, `nb` or `zh-Hans`."""
    tag = tag.strip().lower().replace("-", "_")
    return _CODES.get(tag) or _CODES.get(tag.partition("_")[0])


def language_at_home(tag: str, country: str | None) -> str:
    """For Home Assistant's language and country. English stands in for a language that has no bird names."""
    code, country = code_of(tag) or ENGLISH, (country or "").upper()
    if code == ENGLISH and country in _WRITE_BRITISH:
        return BRITISH
    return "pt_BR" if code == "pt_PT" and country == "BR" else code
