"""A visit as plain data, for events and the API."""

from typing import Any
from urllib.parse import quote

from ornimetrics.core.days import iso
from ornimetrics.journal.visit import Visit
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.names import common_name


def media_path(visit: str, role: str) -> str:
    """Relative to the station's address, so that it holds behind a path prefix."""
    return f"api/v1/visits/{quote(visit, safe='')}/{role}"


def summary(visit: Visit, settings: Settings) -> dict[str, Any]:
    names = {source.id: source.name for source in settings.cameras} | {ear.id: ear.name for ear in settings.microphones}
    return {
        "visit": visit.id,
        "sense": visit.sense,
        "source": visit.source,
        "source_name": names.get(visit.source, visit.source),
        "kind": visit.kind,
        "species": visit.species,
        "common_name": visit.common_name,
        "label": visit.label,
        "confidence": 1.0 if visit.corrected else round(float(visit.answer.confidence), 3),
        "intruder": visit.kind in settings.intruders,
        "started": iso(visit.started),
        "duration": round(visit.last_seen - visit.started, 1),
        "picture": media_path(visit.id, "picture") if "picture" in visit.media else None,
        "test": visit.test,
        "sample": visit.sample,
    }


def details(visit: Visit, settings: Settings) -> dict[str, Any]:
    answer = visit.answer
    flags = ("open", "vouched", "corrected", "first_record", "favourite", "review", "individual", "withheld")
    return (
        summary(visit, settings)
        | {flag: getattr(visit, flag) for flag in flags}
        | {"media": {role: media_path(visit.id, role) for role in sorted(visit.media)}}
        | {
            "answer": {
                "kind": answer.kind,
                "species": answer.species,
                "group": answer.group,
                "detail": answer.detail,
                "confidence": float(answer.confidence),
                "unusual": bool(answer.unusual),
                "reasons": answer.reasons,
                "candidates": [
                    {
                        "species": one.species,
                        "common_name": common_name(one.species),
                        "confidence": float(one.confidence),
                    }
                    for one in answer.candidates
                ],
            }
        }
    )
