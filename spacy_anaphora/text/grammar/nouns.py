"""What common nouns refer to, as far as that decides which pronouns they take."""

from ..english import TITLES, word_set
from . import lexicon

MALE = word_set(
    """bachelor baron baronet boy boyfriend brother chap dad daddy duke emperor father
    gentleman grandfather grandpa grandson guy husband king lad lord man monk monsieur mr nephew
    papa prince sir son uncle widower"""
)
FEMALE = word_set(
    """actress aunt bride countess dame daughter duchess empress girl girlfriend governess
    granddaughter grandma grandmother hostess lady landlady lass madam madame mademoiselle maid
    maiden mama mamma miss mistress mme mom mother mrs ms mum niece nun princess queen sister
    waitress widow wife woman"""
)
_PEOPLE = (
    MALE
    | FEMALE
    | word_set(
        """actor adult applicant artist assistant attorney author baker barber boss butler buyer
        candidate captain chef citizen clerk client colleague companion contact cousin customer
        dentist detective doctor employee employer engineer farmer fellow friend guest individual
        judge landlord lawyer manager mayor mechanic member minister neighbor neighbour nurse
        officer owner parent participant partner passenger patient person pilot president priest
        professor pupil resident reviewer secretary senator servant soldier spouse stranger
        student teacher teenager tenant user vet victim visitor waiter witness worker writer"""
    )
)
# These take "it" as well as "he" or "she".
_CREATURES = word_set(
    """animal baby bear bird bull calf cat child cow crow dog donkey duck fox goat hamster hen
    horse hound infant kid kitten lamb lion mare monkey mouse owl parrot pet pig pony pup puppy
    rabbit rat snake tiger wolf"""
)
# Singular, yet often "they".
_GROUPS = word_set(
    """administration agency airline army association audience authority band bank bar board
    brand business cafe cafeteria carrier center centre chain charity choir church city class
    clan clinic club college committee community company congregation congress contractor
    corporation council country couple court crew crowd dealer dealership department
    enemy establishment faculty family firm fleet flock gang garage generation government group
    gym herd hospital hotel household industry institute institution jury league library
    management manufacturer market ministry mob museum nation navy newspaper office opposition
    orchestra organisation organization pack pair panel parliament party pharmacy place
    population provider pub public publisher race regiment restaurant retailer salon school
    senate service shop site society spa squad staff state store studio supplier team throng
    town tribe trio union university vendor website"""
)
_THINGS = word_set(
    """answer arm bed body book box building case chair day door dress eye face fact game hair
    hand hat head heart home house idea job letter list matter mind moment morning name night
    number part picture plan point problem question reason road room story street system table
    thing tree view voice wall way week window word year"""
)
_ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ism", "ogy", "ance", "ence", "hood")


def is_person(noun: str) -> bool:
    return noun in _PEOPLE or noun.endswith(("woman", "sman", "eman"))


def is_creature(noun: str) -> bool:
    return noun in _CREATURES


def is_group(noun: str) -> bool:
    return noun in _GROUPS


def may_be_agent(noun: str) -> bool:
    """Whether the ending suggests a person: "caller", "cyclist", "librarian"."""
    stem = noun[:-2]
    is_doer = noun.endswith(("er", "or")) and bool({stem, stem + "e"} & lexicon.BASE_VERBS)
    return is_doer or (len(noun) > 5 and noun.endswith(("ist", "ian")))


def is_thing(noun: str) -> bool:
    is_abstract = noun.endswith(_ABSTRACT_ENDINGS) and noun not in {"relation", "acquaintance"}
    is_listed = noun in _THINGS or noun in lexicon.MASS_NOUNS
    return (is_listed or is_abstract) and not is_person(noun)


def is_listed(noun: str) -> bool:
    """Whether it is known to be a common noun."""
    is_address = noun in lexicon.FORMS_OF_ADDRESS or noun in TITLES
    return is_address or any(test(noun) for test in (is_person, is_creature, is_group, is_thing))
