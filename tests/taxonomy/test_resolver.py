from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Place, Settings
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.groups import local_group
from ornimetrics.taxonomy.range import IN_RANGE, RangeModel
from ornimetrics.taxonomy.range_worker import RangeWorker
from ornimetrics.taxonomy.resolver import Resolver

pytestmark = pytest.mark.usefixtures("default_models")
CAMBRIDGE, FRANKFURT, ITHACA = Place(52.2, 0.12), Place(50.1, 8.7), Place(42.44, -76.5)


@pytest.fixture(scope="module")
def here(default_models):
    worker = RangeWorker(WorkerConfig(), print)
    return {place: worker.answer(place) for place in (CAMBRIDGE, ITHACA)} | {None: {}}


def said(visitor):
    return visitor and (names.common_name(visitor.species) if visitor.species else visitor.kind)


@pytest.mark.parametrize(
    ("language", "place", "meanings"),
    [
        (
            "en",
            None,
            {
                "Eurasian Blue Tit": ["Blue Tit", " blue-tits ", "BLUETIT", "parus caeruleus", "Blaumeise"],
                "Eurasian Collared-Dove": ["Collared dove"],
                "Gray Heron": ["grey herons"],
                "Tufted Titmouse": ["tufted titmice", "Tufted tit mouse"],
                "Canada Goose": ["Canada geese"],
                "Cooper's Hawk": ["Cooper\u2019s hawk", "coopers hawk"],
                "Fox Sparrow": ["fox sparrows"],
                "Common Merganser": ["Goosander"],
                Kind.SQUIRREL: ["Grey squirrel", "Fox squirrel", "Sciurus carolinensis", "chipmunks"],
                Kind.RODENT: ["Brown rat", "mice", "Rattus norvegicus"],
                Kind.POULTRY: ["Chicken"],
                None: ["Song thrus", "robin", "tit", "House marten", "Fox sparow", "Branta nova", "", "?", "blue"],
            },
        ),
        (
            "en",
            CAMBRIDGE,
            {
                "European Starling": ["starling", "Starlings"],
                "Eurasian Jay": ["jay"],
                "European Robin": ["robin"],
                "American Robin": ["American robin"],
                "Eurasian Tree Sparrow": ["tree sparrow"],
                "Common Wood-Pigeon": ["wood pigeon", "woodpigeons"],
                None: ["gull", "tit", "owl", "dove", "song", "chickadee", "duck", "marsh hen"],
            },
        ),
        ("en", ITHACA, {"American Robin": ["robin"], "American Tree Sparrow": ["tree sparrow"], None: ["sparrow"]}),
        (
            "de",
            CAMBRIDGE,
            {
                "European Greenfinch": ["Grünfink", "gruenfinken", "GRUNFINK", "Gru\u0308nfink", "greenfinch"],
                "Eurasian Blackbird": ["Amseln"],
                Kind.SQUIRREL: ["Eichhörnchen", "Grauhörnchen"],
                Kind.RODENT: ["Mäuse", "braune Ratte"],
                None: ["Meise", "Fledermaus"],
            },
        ),
        (
            "fr",
            CAMBRIDGE,
            {
                "Eurasian Blue Tit": ["mesanges bleues"],
                "European Robin": ["rouge-gorge"],
                "House Sparrow": ["moineaux domestiques"],
                Kind.SQUIRREL: ["écureuil roux"],
                None: ["mésange"],
            },
        ),
        ("nl", None, {"Great Tit": ["koolmezen"], "House Sparrow": ["huismussen"], Kind.HEDGEHOG: ["egels"]}),
        ("nl", None, {"European Robin": ["roodborstje"], "Eurasian Wren": ["winterkoninkje"]}),
        ("ja", None, {"Eurasian Blue Tit": ["アオガラ", "あおがら", "ｱｵｶﾞﾗ"]}),
    ],
)
def test_what_a_name_means(here, language, place, meanings):
    resolver = Resolver(language, here[place])
    wanted = {text: meaning for meaning, texts in meanings.items() for text in texts}
    assert {text: said(resolver.resolve(text)) for text in wanted} == wanted


def test_the_search_takes_other_languages_and_the_noun_of_a_compound(here):
    assert said(Resolver("en", here[CAMBRIDGE]).search("Blaumeise", 1)[0]) == "Eurasian Blue Tit"
    assert {*map(said, Resolver("nl", here[CAMBRIDGE]).search("mus", 2))} == {"House Sparrow", "Dunnock"}


def test_it_suggests_when_unsure(here):
    resolver = Resolver("en", here[CAMBRIDGE])
    wanted = {
        "Song thrus": "Song Thrush",
        "robbin": "European Robin",
        "House marten": "Common House-Martin",
        "Turdus merla": "Eurasian Blackbird",
        "squirel": Kind.SQUIRREL,
    }
    assert {text: said(resolver.suggest(text)[0]) for text in wanted} == wanted
    assert resolver.refusal("Song thrus") == "No bird is called 'Song thrus'. Did you mean Song Thrush?"
    assert resolver.refusal("tit").startswith("It is not clear which bird 'tit' is. Did you mean Eurasian Blue Tit, ")
    assert resolver.refusal("xyzzy") == "No bird is called 'xyzzy'."


def test_search_puts_local_birds_first(here):
    resolver = Resolver("en", here[CAMBRIDGE])
    wanted = {"starl": "European Starling", "ja": "Eurasian Jackdaw", "gre her": "Gray Heron", "fox": Kind.FOX}
    assert {text: said(resolver.search(text, 12)[0]) for text in wanted} == wanted
    assert said(Resolver("en", visits={"Poecile palustris": 1}).search("tit", 12)[0]) == "Marsh Tit"
    assert {said(one) for one in Resolver("de", here[CAMBRIDGE]).search("meise", 2)} == {
        "Eurasian Blue Tit",
        "Great Tit",
    }


@settings(max_examples=60, derandomize=True)
@given(st.data(), st.text(max_size=30))
def test_a_birds_own_names_never_mean_another_and_any_text_is_taken(here, data, text):
    resolver, species = Resolver("en", here[CAMBRIDGE]), data.draw(st.sampled_from(sorted(names.birds())))
    typed = species.lower(), names.common_name(species).upper(), names.common_name(species).replace(" ", "-")
    assert {resolver.species(name) for name in typed} == {species}
    assert all(one.species in {None, *names.birds()} for one in resolver.suggest(text))


@pytest.mark.parametrize(
    ("group", "likeliest", "language", "place", "label"),
    [
        ("chickadee", "Poecile atricapillus", "en", FRANKFURT, "Tit"),
        ("chickadee", "Poecile atricapillus", "en", ITHACA, "Chickadee"),
        ("chickadee", None, "en", None, "Chickadee"),
        ("chickadee", None, "en_uk", None, "Tit"),
        ("chickadee", None, "de", FRANKFURT, "Meise"),
        ("sparrow", "Passer montanus", "fr", FRANKFURT, "Moineau"),
        ("sparrow", "Melospiza melodia", "fr", ITHACA, "Bruant"),
        ("tchagra", None, "nl", None, "Vogel"),
    ],
)
def test_groups_are_named_as_a_local_would(group, likeliest, language, place, label):
    assert local_group(group, likeliest, Settings(place, language=language)) == label


def test_owls_live_here_all_year_and_nightjars_in_summer():
    spec = choose("range", {})
    model = RangeModel(spec, fetch(spec))
    weeks = [model.occurrence(FRANKFURT, date(2027, month, day)) for month in range(1, 13) for day in (1, 22)]
    for owl in ("Strix aluco", "Tyto alba", "Athene noctua", "Asio otus"):
        assert min(week[owl] for week in [*weeks, model.occurrence(FRANKFURT, None)]) >= IN_RANGE
    assert weeks[0]["Caprimulgus europaeus"] < IN_RANGE <= weeks[10]["Caprimulgus europaeus"]
    assert model.occurrence(FRANKFURT, None)["Strix varia"] < IN_RANGE
