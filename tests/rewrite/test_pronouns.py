"""The form that a replacement takes, and the places where a pronoun must stay."""

import pytest


@pytest.mark.parametrize(
    "source",
    [
        "{a The baker} locked {a his>the baker's} van.",
        "{a The miners} lost {a their>the miners'} lamps.",
        "{a The children} lost {a their>the children's} hats.",
        "{a James} lost {a his>James's} hat.",
        "{a The bus} lost {a its>the bus's} mirror.",
        "{a The United States} changed {a its>the United States'} coins.",
        "{a The players of the band} lost {a their>the players'} way.",
        "{a Ann} said the hat was {a hers>Ann's}.",
        "{a The twins} met a friend of {a theirs>the twins'}.",
        "{a Tom} built {a his>Tom's} own boat.",
        "“Go,” said {a the baker}, and locked {a his>the baker’s} van.",
    ],
)
def test_possessives(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "{a The pilot} said the crew thanked {a her>the pilot} for {a her>the pilot's} patience.",
        "{a Ann} left. I saw {a her>Ann}.",
        "{a Ann} left. I gave {a her>Ann} the key.",
        "{a Ann} left. I thanked {a her>Ann} warmly.",
        "{a Ann} left. I liked {a her>Ann's} lovely voice.",
        "{a Ann} left. I let {a her>Ann} go.",
        "{a Ann} left. It made {a her>Ann} happy.",
        "{a Ann} left. I saw {a her>Ann's} mother.",
        "{a Ann} lay on {a her>Ann's} back.",
        "{a Ann} left. I watered {b {a her>Ann's} flowers}.",
        "{a Ann} left. I sent {b {a her>Ann's} flowers} away.",
        "{a Ann} left. I sent {a her>Ann} {b flowers}.",
        "{a Ann} left. I sent {a her} flowers.",
        "{a Ann} left. I brought {a her} back.",
    ],
)
def test_the_two_uses_of_her(check, source):
    check(source)


def test_tags_settle_her(check):
    check("{a Ann} left. I sent {a her>Ann} flowers.", tags="NNP VBD . PRP VBD PRP NNS .")
    check("{a Ann} left. I sent {a her>Ann's} flowers.", tags="NNP VBD . PRP VBD PRP$ NNS .")


@pytest.mark.parametrize(
    "source",
    [
        "{a The nurses} left. {a They>The nurses}<'re> are> tired.",
        "{a The nurses} left. {a They>The nurses}<’ve> have> gone home.",
        "{a Tom} rang. {a He>Tom}<'ll> will> come.",
        "{a Tom} rang. {a He>Tom}<'s> is> late.",
        "{a Tom} rang. {a He>Tom}<'s> is> not coming.",
        "{a Tom} rang. {a He>Tom}<'s> is> tired.",
        "{a Tom} rang. {a He>Tom}<’s> has> just been sick.",
        "{a Tom} rang. {a He>Tom}<'s> has> lost the key.",
        "{a The bird} sang. {a It>The bird}<'s> is> called a wren.",
        "{a The mill} stands. {a It>The mill}<'s> is> owned by a bank.",
        "{a Tom} rang. {a He>Tom}<'d> had> never seen snow.",
        "{a Tom} rang. {a He>Tom}<'d> had> better hurry.",
        "{a Tom} rang. {a He>Tom}<'d> would> like tea.",
        "{a Tom} rang. {a He>Tom}<'d> would> rather walk.",
        "{a Tom} rang. {a He>Tom}<'d> would>'ve walked.",
        "{a Tom} rang. {a He}'s finished.",
        "{a The knot}: how {a it}'s tied\nThe rope goes first.",
        "{a Tom} rang. {a He}'d put it away.",
        "{a The dog} barked. {a Its} a beagle.",
        "{a The nurses} left, and {a they}re tired.",
        "{a The dog} bit {a it}'s own tail.",
    ],
)
def test_contractions(check, source):
    check(source)


def test_tags_settle_a_contraction(check):
    check("{a Tom} rang. {a He>Tom}<'d> had> come.", tags="NNP VBD . PRP VBD VBN .")
    check("{a Tom} rang. {a He>Tom}<'d> would> come.", tags="NNP VBD . PRP MD VB .")


@pytest.mark.parametrize(
    "source",
    [
        "{a The team} won. {a They>The team} <are>is> happy.",
        "{a The team} won. {a They>The team}<'re> is> happy.",
        "{a The team} won. {a They>The team} <were>was>n't tired.",
        "{a The team} won. {a They>The team} <do>does>n't mind.",
        "{a The team} won. {a They>The team} always <try>tries> hard.",
        "{a The team} won. {a They>The team} cheered and went home.",
        "{a The team} won. {a They>The team} can rest.",
        "{a The team} won. <Are>Is> {a they>the team} happy?",
        "{a The team} won. Why <do>does>n't {a they>the team} rest?",
        "{a A caller} rang. {a They>The caller} <have>has> lost {a their>the caller's} key.",
        "{a The police} came. {a They>The police} are outside.",
        "{a The Beatles} came. {a They>The Beatles} are outside.",
        "{a Norvane} grew. {a They>Norvane} <make>makes> valves.",
        "{a The team} won. {a They} sing and dance.",
        "{a The team} won. {a They} put flags out.",
        "{a The team} won. {a They} gloat daily.",
        "{a The team} won. {a They} all cheered.",
        "{a The team} won. {a They} are old friends.",
        "{a The team} won. {a They} surprised {a themselves}.",
        "{a The team} won. {a They} are glad, aren't {a they}?",
    ],
)
def test_verbs_agree_with_a_singular_phrase(check, source):
    check(source)


def test_tags_show_a_verb_that_the_lists_lack(check):
    check("{a The team} won. {a They>The team} <gloat>gloats>.", tags="DT NN VBD . PRP VBP .")


@pytest.mark.parametrize(
    "source",
    [
        "{a The miners} came. {a They>The miners} all sang.",
        "{a The miners} came. {a They both>The miners both} sang.",
        "{a The miners} came. I fed <{a them} all>all of the miners>.",
        "{a The miners} came. Some of {a them>the miners} sang.",
        "{a Two miners} came. Both of {a them>the miners} sang.",
        "{a Ann and Tom} came. <Both of {a them}>Both Ann and Tom> sang.",
        "{a Ann and Tom} came. I fed <{a them} both>both Ann and Tom>.",
        "{a Ann and Tom} came. One of {a them} sang.",
        "{a The miners} came. I gave {a them} all the bread.",
        "{a The miners} came. The two of {a them} sang.",
        "{a The miners} came, many of {a them} hungry.",
        "{a The cake} came. I ate {a it} all.",
    ],
)
def test_quantifiers(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "{a Tom} rang. Is {a he>Tom} coming?",
        "{a Tom} rang. Isn't {a he>Tom} coming?",
        "{a Tom} rang. {a He>Tom} {a himself} paid.",
        "{a The key} fell. I picked {a it>the key} up.",
        "{a Tom} is late, isn't {a he}?",
        "{a Tom} is late, is {a he} not?",
        "{a The cat} washed {a itself}.",
        "{x It} seems {a the ferry} is late.",
        "{a A guest} may bring {a his} or {a her} dog.",
        "{a A guest} pays when {a he}/{a she} leaves.",
        "{a Tom} lives on {a his} own.",
        "{a The king} came. {a His} Majesty was cross.",
        "{a My uncle}, {a he} never learns.",
        "Well, {a Tom} {a he} never learns.",
        "When I saw {a Tom}, {a he>Tom} ran.",
        "{a The winner} is {a he} who waits.",
        "{a Ann} waved. {a Her} name is {a Ann}.",
        "{a Ann} waved. We call {a her} {a Annie}.",
    ],
)
def test_constructions(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "{a THE BAKER} LOCKED {a HIS>THE BAKER'S} VAN.",
        "{a THE BAKER} LEFT. {a HE>THE BAKER}<'S> IS> LATE.",
        "{a THE BAKER} woke and locked {a his>the baker's} van.",
        "{a MR. HOLT} woke. Then {a he>Mr. Holt} left.",
        "{a NASA} grew, and {a it>NASA} hired.",
        "{a The BBC} grew, and {a it>the BBC} hired.",
        "{a Mary} sang, and {a she>Mary} danced.",
        "{a Paris} is old, and I love {a it>Paris}.",
        "{a Coffee} is dear, but I buy {a it>coffee}.",
        "{a Miners} work hard, and {a they>miners} sing.",
        "{a Large dogs} eat well, as {a they>large dogs} run.",
        "{a Italian cooks} eat well, as {a they>Italian cooks} should.",
        "{a Tom's dog} barked, and I fed {a it>Tom's dog}.",
        "I use {a eBay}. {a It>eBay} is slow.",
        "I met {a the baker}. {a He>The baker} waved.",
        "{a Electricians} work hard, and {a they>electricians} sing.",
        "{a Canadians} work hard, and {a they>Canadians} sing.",
        "On {a Wild Bees}\n\nWe need {a wild bees}, as {a they>wild bees} work hard.",
        "We crossed {a the Ash–Elm Bridge}, and {a it>the Ash–Elm Bridge} shook.",
        "{a Poor Alice} wept, and {a she>Alice} ran.",
    ],
)
def test_capitals(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "I met {a the old\r\n  baker}.\u00a0 {a He>The old baker}\twaved.\r\n",
        "I met {a the _old_ baker}. It was _{a his>the old baker's}_ van.",
        "{a _Ann_} came, and _{a she>Ann}_ paid. 🎉",
        "{a Zoë} came 🎉 and I thanked {a her>Zoë}",
    ],
)
def test_layout_is_kept_and_never_copied(check, source):
    check(source)
