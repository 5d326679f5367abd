"""A Camera Trap Data Package, zipped: each camera is a deployment, and each visit an event with its picture."""

import contextlib
import json
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from ornimetrics import __version__
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.exports.common import ZipBuffer, line, local, place_for
from ornimetrics.journal.read_only import ReadOnlyJournal
from ornimetrics.journal.reading import VisitFilter
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings

# The terms of Camtrap DP 1.0.2.
STANDARD_URL = "https://raw.githubusercontent.com/tdwg/camtrap-dp/1.0.2"

# A table must have every column, in this order.
_COLUMNS = {
    "deployments": """deploymentID locationID locationName latitude longitude coordinateUncertainty deploymentStart
        deploymentEnd setupBy cameraID cameraModel cameraDelay cameraHeight cameraDepth cameraTilt cameraHeading
        detectionDistance timestampIssues baitUse featureType habitat deploymentGroups deploymentTags
        deploymentComments""",
    "media": """mediaID deploymentID captureMethod timestamp filePath filePublic fileName fileMediatype exifData
        favorite mediaComments""",
    "observations": """observationID deploymentID mediaID eventID eventStart eventEnd observationLevel observationType
        cameraSetupType scientificName count lifeStage sex behavior individualID individualPositionRadius
        individualPositionAngle individualSpeed bboxX bboxY bboxWidth bboxHeight classificationMethod classifiedBy
        classificationTimestamp classificationProbability observationTags observationComments""",
}
TABLES = {table: columns.split() for table, columns in _COLUMNS.items()}

TAXA: dict[str, tuple[str, str]] = {
    Kind.BIRD: ("Aves", "class"),
    Kind.RODENT: ("Rodentia", "order"),
    Kind.SQUIRREL: ("Sciuridae", "family"),
    Kind.CAT: ("Felis catus", "species"),
    Kind.DOG: ("Canis familiaris", "species"),
    Kind.RACCOON: ("Procyon lotor", "species"),
    Kind.OPOSSUM: ("Didelphidae", "family"),
    Kind.FOX: ("Canidae", "family"),
    Kind.DEER: ("Cervidae", "family"),
    Kind.BEAR: ("Ursidae", "family"),
    Kind.HEDGEHOG: ("Erinaceidae", "family"),
    Kind.PERSON: ("Homo sapiens", "species"),
    Kind.ANIMAL: ("Animalia", "kingdom"),
    Kind.BADGER: ("Mustelidae", "family"),
    Kind.MARTEN: ("Mustelidae", "family"),
    Kind.SKUNK: ("Mephitidae", "family"),
    Kind.POSSUM: ("Diprotodontia", "order"),  # the standard has no rank for their suborder
    Kind.RABBIT: ("Leporidae", "family"),
    Kind.COYOTE: ("Canis latrans", "species"),
    Kind.POULTRY: ("Aves", "class"),
}
"""The narrowest taxon that holds all of a kind."""

# A package is made to be shared, and the feeder is at somebody's home.
DECIMALS, UNCERTAINTY_METRES = 2, 800


def write(journal: ReadOnlyJournal, wanted: VisitFilter, settings: Settings) -> Iterator[bytes]:
    buffer = ZipBuffer()
    with contextlib.ExitStack() as stack:
        package = _Package(settings, {name: stack.enter_context(tempfile.TemporaryFile()) for name in TABLES})
        archive = stack.enter_context(zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
        for visit in journal.visits(replace(wanted, sense="sight")):
            package.observe(visit)
            role = next((role for role in ("frame", "picture") if role in visit.media), None)
            if role and visit.kind != Kind.PERSON and (jpeg := journal.media.read(visit.id, role)):
                archive.writestr(package.add_picture(visit), jpeg, zipfile.ZIP_STORED)
            yield buffer.drain()
        archive.writestr("datapackage.json", json.dumps(package.finish(), indent=2, ensure_ascii=False))
        for name, table in package.tables.items():
            table.seek(0)
            with archive.open(f"{name}.csv", "w", force_zip64=True) as member:
                while piece := table.read(1 << 20):
                    member.write(piece)
                    yield buffer.drain()
    yield buffer.drain()


class _Package:
    def __init__(self, settings: Settings, tables: dict[str, IO[bytes]]) -> None:
        place = place_for("Camtrap DP", settings)
        self._latitude = round(place.latitude, DECIMALS)
        self._longitude = round(place.longitude, DECIMALS)
        self._settings, self.tables = settings, tables
        self._spans: dict[str, tuple[float, float]] = {}
        self._taxa: dict[str, dict[str, object]] = {}
        for name, columns in TABLES.items():
            tables[name].write(line(columns))

    def observe(self, visit: Visit) -> None:
        first, last = self._spans.get(visit.source, (visit.started, visit.last_seen))
        self._spans[visit.source] = min(first, visit.started), max(last, visit.last_seen)
        taxon, rank = (visit.species, "species") if visit.species else TAXA[visit.kind]
        common = {"vernacularNames": {"eng": visit.common_name}} if visit.species else {}
        self._taxa[taxon] = {"scientificName": taxon, "taxonRank": rank, **common}
        self._add(
            "observations",
            observationID=visit.id,
            deploymentID=visit.source,
            eventID=visit.id,
            eventStart=self._time(visit.started),
            eventEnd=self._time(visit.last_seen),
            observationLevel="event",
            observationType="human" if visit.kind == Kind.PERSON else "animal",
            scientificName=taxon,
            count=1,
            classificationMethod="human" if visit.corrected else "machine",
            classifiedBy=None if visit.corrected else "Ornimetrics",
            classificationProbability=None if visit.corrected else round(visit.answer.confidence, 3),
            observationTags=f"kind:{visit.kind}",  # some kinds share a taxon
        )

    def add_picture(self, visit: Visit) -> str:
        path = f"media/{visit.id}.jpg"
        self._add(
            "media",
            mediaID=visit.id,
            deploymentID=visit.source,
            captureMethod="activityDetection",
            timestamp=self._time(visit.started),
            filePath=path,
            filePublic=False,
            fileMediatype="image/jpeg",
            favorite=visit.favourite,
        )
        return path

    def finish(self) -> dict[str, object]:
        """Adds the deployments, and returns the descriptor."""
        if not self._spans:
            raise OrnimetricsError("No camera saw a visit in that time, and Camtrap DP needs at least one.")
        for camera, (first, last) in sorted(self._spans.items()):
            self._add(
                "deployments",
                deploymentID=camera,
                locationID=camera,
                locationName=self._settings.source_name(camera),
                latitude=self._latitude,
                longitude=self._longitude,
                coordinateUncertainty=UNCERTAINTY_METRES,
                deploymentStart=self._time(first),
                deploymentEnd=self._time(last),
                cameraID=camera,
                baitUse=True,
                deploymentComments="At a bird feeder. The start and end are those of the first and last visit.",
            )
        starts, ends = zip(*self._spans.values(), strict=True)
        return {
            "profile": f"{STANDARD_URL}/camtrap-dp-profile.json",
            "name": "ornimetrics",
            "created": self._time(time.time()),
            "contributors": [{"title": self._settings.name, "role": "contributor"}],
            "sources": [{"title": "Ornimetrics", "version": __version__}],
            "project": {
                "title": self._settings.name,
                "samplingDesign": "targeted",
                "captureMethod": ["activityDetection"],
                "individualAnimals": False,
                "observationLevel": ["event"],
            },
            "coordinatePrecision": 10**-DECIMALS,
            "spatial": {"type": "Point", "coordinates": [self._longitude, self._latitude]},
            "temporal": {"start": self._time(min(starts))[:10], "end": self._time(max(ends))[:10]},
            "taxonomic": [self._taxa[name] for name in sorted(self._taxa)],
            "resources": [
                {
                    "name": name,
                    "path": f"{name}.csv",
                    "profile": "tabular-data-resource",
                    "format": "csv",
                    "mediatype": "text/csv",
                    "encoding": "utf-8",
                    "schema": f"{STANDARD_URL}/{name}-table-schema.json",
                }
                for name in TABLES
            ],
        }

    def _add(self, table: str, **cells: object) -> None:
        self.tables[table].write(line(map(cells.get, TABLES[table])))

    def _time(self, moment: float) -> str:
        return local(moment, self._settings).isoformat()
