"""The terms of Camtrap DP 1.0.2."""

from ornimetrics.kinds import Kind

HOME = "https://raw.githubusercontent.com/tdwg/camtrap-dp/1.0.2"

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
