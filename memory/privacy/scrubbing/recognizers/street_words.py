"""The words that end a street's name in English. Lower case."""

from ..cue_words import split_words

STREETS = split_words(
    "street st avenue ave road rd boulevard blvd lane ln crescent terrace parkway pkwy highway hwy",
    "gardens grove mews quay wharf esplanade turnpike",
)
# These are everyday words too, so they need a capital or an introduction.
WAYS = split_words(
    "drive dr court ct place pl way close circle cir square sq row walk trail trl loop alley plaza",
    "hill park green parade rise view heights ridge path pike crossing ter cres av broadway",
    "embankment vale gate cove run point bend landing expressway expwy freeway fwy",
    "pde hollow meadow meadows crest glen",
)
# The rest of the US Postal Service's suffixes, and common British ones. These end names of all sorts, as in "5 Greek
# Islands", so they count only where an address would stand. Each may take an "s".
LANDMARKS = split_words(
    "annex arcade bayou beach bluff bottom branch bridge brook burg bypass camp canyon cape causeway center cliff club",
    "common corner course creek crossroad curve dale dam divide estate extension fall ferry field flat ford forest",
    "forge fork fort garden gateway harbor haven inlet island isle junction key knoll lake land light loaf lock lodge",
    "mall manor mill mission motorway mount mountain neck orchard oval overpass pass passage pine plain port prairie",
    "radial ramp ranch rapid rest river route rue shoal shore skyway spring spur station stravenue stream summit",
    "throughway trace track trafficway trailer tunnel underpass union valley viaduct village ville vista wall well",
    "approach centre chase circus croft end harbour promenade wynd yard",
)


def is_landmark(word: str) -> bool:
    singular = word.removesuffix("s")
    return word in LANDMARKS or singular in LANDMARKS or singular in WAYS or singular in STREETS
