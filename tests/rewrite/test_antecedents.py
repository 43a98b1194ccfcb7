"""Which words stand for an entity."""

import pytest


@pytest.mark.parametrize(
    "source",
    [
        "{a A clerk} called. {a She>The clerk} was late.",
        "{a An owl} called. {a It>The owl} was near.",
        "{a Another clerk} called. {a She>The other clerk} was late.",
        "{a Some clerks} called. {a They>The clerks} were late.",
        "{a A few clerks} called. {a They>The clerks} were late.",
        "{a Twenty-one clerks} called. {a They>The twenty-one clerks} were late.",
        "{a A great many clerks} called. {a They>The clerks} were late.",
        "{a All the clerks} called. {a They>The clerks} were late.",
        "There was {a a clerk}. {a She>The clerk} was late.",
        "{b {a The vicar's} dog} barked, so {a he>the vicar} woke.",
        "{b {a The miners'} dog} barked, so {a they>the miners} woke.",
    ],
)
def test_determiners(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "{a Norvane Ltd (a maker of valves)} grew. {a It>Norvane Ltd} hired.",
        "{a Norvane Ltd} ({a a maker of valves}) grew. {a It>Norvane Ltd} hired.",
        "{a Ann Lee, the pilot,} waved. {a She>Ann Lee} left.",
        "{a The pilot}, {a Ann Lee}, waved. {a She>Ann Lee} left.",
        "{a The test pilot Ann Lee} waved. {a She>Ann Lee} left.",
        "{a The clerk who took my coat} waved. {a She>The clerk} left.",
        "{a The clerk I had met} waved. {a She>The clerk} left.",
        "{a The clerk the police had sought} waved. {a She>The clerk} left.",
        "{a A clerk in a green coat} waved. {a She>The clerk} left.",
        "{a A clerk sitting by the door} waved. {a She>The clerk} left.",
        "{a A tall, thin clerk} waved. {a She>The tall, thin clerk} left.",
        "I read {a a book written by a monk}. {a It>The book} was long.",
        "I took {a the only seat available}. {a It>The only seat} was wet.",
        "{a The mayor of Leeds} waved. {a She>The mayor of Leeds} left.",
        "{a People who smoke} cough. {a They>The people} should stop.",
        "I saw {a Gone with the Tide}. {a It>Gone with the Tide} was long.",
        "{a A gaunt, stooping clerk} waved. {a She} left.",
    ],
)
def test_modifiers_are_trimmed(check, source):
    check(source)


def test_tags_show_where_the_head_is(check):
    check(
        "{a A gaunt, stooping clerk} waved. {a She>The gaunt, stooping clerk} left.",
        tags="DT JJ , VBG NN VBD . PRP VBD .",
    )


@pytest.mark.parametrize(
    "source",
    [
        "{a She} paused. {a Her} tea was cold.",
        "{a Every boy} lost {a his} cap.",
        "{a Nobody} lost {a their} cap.",
        "{a No clerk} lost {a her} cap, nor did {a the clerk} mind.",
        "Good day, {a Miss}. {a She} was cross.",
        "{a Someone} rang. {a He} was cross.",
        "{a One of the clerks} rang. {a He} was cross.",
        "{a Too many clerks} rang. {a They} were cross.",
        "{a A lot of clerks} rang. {a They} were cross.",
        "{a Ann or Tom} rang. {a They} were cross.",
        "{a He} is {a a doctor}. {a He} is kind.",
        "{a He} works as {a a doctor}. {a He} is kind.",
        "{a A man who lost {a his} hat} rang.",
        "The council {a closed} the bridge. {a The closure} angered drivers.",
        "The council {a closed} the bridge. {a It} angered drivers.",
        "The council will {a close the bridge}. {a It} angers drivers.",
        "{a The council closed the bridge}. {a It} angered drivers.",
        "{a The council voted in May}. {a It} angered drivers.",
        "{a The bridge in town is shut}. {a It} angers drivers.",
        "{a It} is hard {a to close a bridge}.",
        "I hear {a the rents rise}. {a It} hurts.",
        "Try {a using Norvane}, as {a it} is cheap.",
        "{a The miners} came. {a It} was tired.",
    ],
)
def test_an_entity_with_no_usable_phrase_is_left(check, source):
    check(source, descriptions=True)


@pytest.mark.parametrize(
    "source",
    [
        "{a Tom} rang. {a He>Tom} is {a a doctor}. {a He>Tom} is kind.",
        "Someone knocked. {a It} was {a Tom}. {a He>Tom} was wet.",
        "Before {a she>the senator} spoke, {a the senator} coughed.",
        "Before {a she} spoke, {a a senator} coughed.",
        "{a Ada Byron} wrote. {a Byron} read. {a The countess} slept. {a She>Ada Byron} woke.",
        "{a A clerk} rang. {a She>The clerk} was late. We know {a Ann} well. {a She>Ann} is slow.",
        "{a A clerk} rang. {a The fool} was late. {a The clerk} wept. {a He>The clerk} left.",
    ],
)
def test_choice_of_mention(check, source):
    check(source)


def test_a_later_name_beats_a_far_description(check):
    filler = "Rain fell all day. " * 100
    check(f"{{a A clerk}} rang. {filler}{{a She>Ann}} left. We miss {{a Ann}}.")


@pytest.mark.parametrize(
    "source",
    [
        "{a A farmer} sold {b {a his>the farmer's} tractor}. {b It>The farmer's tractor} broke.",
        "{b {a His} tractor} broke. {b It} was rusty.",
        "{b {a My} aunt} rang. {b She>My aunt} was cross.",
        '"I saw {b {a my} aunt}," said {a Tom}. {b She>Tom\'s aunt} was cross.',
        '"I saw {b {a my} aunt}." {b She} was cross.',
        "{a {b Her} son} met {b {a his} mother}. {a He} smiled.",
    ],
)
def test_a_possessor_in_the_phrase(check, source):
    check(source)


@pytest.mark.parametrize(
    ("source", "members"),
    [
        ("{a The fox} met {b the crow}. {g They>The fox and the crow} parted.", "ab"),
        ("{a A fox} met {b a crow}. {g They>The fox and the crow}<'re> are> cross.", "ba"),
        ("{a Ann} met {b Tom}. {g Their>Ann and Tom's} train was late.", "ab"),
        ("{a Ann} met {b the twins}. {g Their>Ann and the twins'} train was late.", "ab"),
        ("{a Ann} met {b Tom} and {c Bo}. I saw {g them>Ann, Tom and Bo}.", "abc"),
        ("{a Ann} met {b {c Tom} and {d Bo}}. {g They>Ann, Tom and Bo} left.", "ab"),
        ("{a Ann} met {b {a her>Ann's} son}. {g They>Ann and Ann's son} both left.", "ab"),
        ("{g {a The fox} and {b the crow}} argued. {g They>The fox and the crow} parted.", "ab"),
        ("{a Bo} met {b Mr. and Mrs. Holt}. {g They>Bo and Mr. and Mrs. Holt} left.", "ab"),
        ("{a She} met {b Tom}. {g They} left.", "ab"),
        ("{a She} met {b Tom}. {g The friends} ate. {g They>The friends} left.", "ab"),
        ("{a A man} met {b a man}. {g They} left.", "ab"),
        ("{a Ann} met the rest. {g They} left.", "a"),
    ],
)
def test_groups(check, source, members):
    check(source, groups={"g": members})


@pytest.mark.parametrize(
    "source",
    [
        "{g The fox and the crow} argued. {g They>The fox and the crow} parted.",
        "{g A fox, a crow, and an owl} argued. {g They>The fox, the crow and the owl} parted.",
        "{a Tom} rang. {g {a He>Tom} and {b Ann}} argued. {g They>Tom and Ann} parted.",
        "{g Mr. and Mrs. Holt} argued. {g They>Mr. and Mrs. Holt} parted.",
        "{g The black and white cows} ran. {g They>The black and white cows} are fast.",
        "{g Marks and Platt} opened in May. {g It>Marks and Platt} sells hats.",
    ],
)
def test_coordination_needs_no_group(check, source):
    check(source)
