"""Sorts the backbone's 21,843 WordNet classes into kinds, and lists its birds with their names.

    scripts/dev python -m models.map_classes SYNSETS NOUNS

SYNSETS is `imagenet21k_goog_synsets.txt` from the timm package. NOUNS is `data.noun` from WordNet 3.0.
"""

import json
import sys
from pathlib import Path

from ornimetrics.sight.networks.backbone import CLASSES

# The nearest listed ancestor decides. Insects, fish and everything else are left out: they are not visitors.
ROOTS = {
    "bird": ["bird", "turkey"],  # WordNet files the wild turkey under domestic fowl
    "rodent": [
        "rat",
        "mouse",
        "murine",
        "New_World_mouse",
        "vole",
        "wood_rat",
        "pocket_mouse",
        "jumping_mouse",
        "dormouse",
    ],
    "squirrel": ["squirrel"],
    "cat": ["domestic_cat", "kitten"],
    "dog": ["dog"],
    "raccoon": ["raccoon"],
    "opossum": ["opossum"],
    "fox": ["fox"],
    "deer": ["deer"],
    "bear": ["bear"],
    "hedgehog": ["hedgehog"],
    "badger": ["badger"],
    "marten": ["marten", "weasel", "mink", "polecat", "black-footed_ferret"],
    "skunk": ["skunk"],
    "possum": ["phalanger"],
    "rabbit": ["leporid"],
    "coyote": ["coyote"],
    "poultry": ["domestic_fowl"],
    "person": ["person"],
    "animal": ["mammal", "reptile", "amphibian", "porcupine", "koala"],
}
FEATHERED = {"bird", "poultry"}
ANIMAL_FILE, PERSON = "05", "00007846"


def main(synsets: Path, nouns: Path) -> None:
    lemmas, parents, labels = {}, {}, {PERSON: "person"}
    for line in nouns.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            continue
        offset, lexicon, _, count, *rest = line.partition("|")[0].split()
        end = 2 * int(count, 16)
        lemmas[offset] = rest[:end:2]
        parents[offset] = [rest[at + 1] for at in range(end + 1, len(rest), 4) if rest[at] == "@"]
        if lexicon == ANIMAL_FILE:
            labels.update((offset, kind) for kind, names in ROOTS.items() if lemmas[offset][0] in names)

    def label(offset: str) -> str | None:
        return labels.get(offset) or next(filter(None, map(label, parents[offset])), None)

    rows = {name[1:]: row for row, name in enumerate(synsets.read_text(encoding="utf-8").split())}
    kinds = {kind: [row for offset, row in rows.items() if label(offset) == kind] for kind in ROOTS}
    birds = [
        {
            "row": row,
            "parent": next(
                (rows[parent] for parent in parents[offset] if parent in rows and label(parent) in FEATHERED), None
            ),
            "names": [name.replace("_", " ") for name in lemmas[offset]],
        }
        for offset, row in rows.items()
        if label(offset) in FEATHERED
    ]
    CLASSES.write_text(json.dumps({"kinds": kinds, "birds": birds}, separators=(",", ":")) + "\n")
    print({kind: len(members) for kind, members in kinds.items()})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
