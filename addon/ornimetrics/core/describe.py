"""A visit as plain data, for events and the API."""

from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from ornimetrics.core.days import iso
from ornimetrics.journal.visit import Visit
from ornimetrics.messages.answer import Answer
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.names import both_names
from ornimetrics.words import translate


def media_path(visit: str, role: str) -> str:
    """Relative to the station's address, so that it holds behind a path prefix."""
    return f"api/v1/visits/{quote(visit, safe='')}/{role}"


def summary(visit: Visit, settings: Settings) -> dict[str, Any]:
    return {
        "visit": visit.id,
        "sense": visit.sense,
        "source": visit.source,
        "source_name": settings.source_name(visit.source),
        "kind": visit.kind,
        "species": visit.species,
        **both_names(visit.species, settings.language),
        "label": visit.label(settings),
        "confidence": 1.0 if visit.corrected else round(float(visit.answer.confidence), 3),
        "intruder": visit.kind in settings.intruders_at(visit.source),
        "first_record": visit.first_record,
        "first_this_year": visit.is_first_of_year(settings.time_zone),
        "back_after_days": visit.back_after_days,
        "individual": visit.individual,
        "individual_name": visit.individual_name,
        "started": iso(visit.started),
        "duration": round(visit.last_seen - visit.started, 1),
        "picture": media_path(visit.id, "picture") if "picture" in visit.shown_media(settings.privacy) else None,
        "test": visit.test,
        "sample": visit.sample,
    }


def details(visit: Visit, settings: Settings) -> dict[str, Any]:
    flags = ("open", "vouched", "corrected", "favourite", "review", "imported", "correction", "looks_fine")
    media = {role: media_path(visit.id, role) for role in sorted(visit.shown_media(settings.privacy))}
    return (
        summary(visit, settings)
        | {flag: getattr(visit, flag) for flag in flags}
        | {"guess": visit.guess and {"species": visit.guess, **both_names(visit.guess, settings.language)}}
        | {"withheld": translate(settings.language, visit.withheld)}
        | {"media": media, "answer": plain_answer(visit.answer, settings.language)}
    )


def plain_answer(answer: Answer, language: str) -> dict[str, Any]:
    """NumPy's numbers become Python's, which JSON takes."""
    return asdict(answer) | {
        "confidence": float(answer.confidence),
        "unusual": bool(answer.unusual),
        "strong": bool(answer.strong),
        "reasons": [translate(language, reason) for reason in answer.reasons],
        "candidates": [
            {"species": one.species, **both_names(one.species, language), "confidence": float(one.confidence)}
            for one in answer.candidates
        ],
    }
