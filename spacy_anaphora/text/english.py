"""Closed classes of English words, in lower case with straight apostrophes. Imports nothing."""

__all__: list[str] = []


def word_set(words: str) -> frozenset[str]:
    """The whitespace-separated words of a string."""
    return frozenset(words.split())


def fold(word: str) -> str:
    """The form that these lists hold: lower case, straight apostrophes, no _emphasis_."""
    return word.lower().replace("’", "'").strip("_*") or word


FIRST_PERSON_PRONOUNS = word_set("i me my mine myself we us our ours ourselves")
SECOND_PERSON_PRONOUNS = word_set(
    "you your yours yourself yourselves thou thee thy thine thyself ye y'all"
)
THIRD_PERSON_PRONOUNS = word_set(
    """he him his himself she her hers herself it its itself
    they them their theirs themselves themself 'em em"""
)
PERSONAL_PRONOUNS = FIRST_PERSON_PRONOUNS | SECOND_PERSON_PRONOUNS | THIRD_PERSON_PRONOUNS
SUBJECT_PRONOUNS = word_set("i you he she it we they")
POSSESSIVE_DETERMINERS = word_set("my your his her its our their thy")
DEMONSTRATIVES = word_set("this that these those")
RELATIVE_WORDS = word_set(
    "who whom whose which that where when why whereby wherein whereof whoever what"
)
INDEFINITE_PRONOUNS = word_set(
    """one ones someone somebody something anyone anybody anything everyone everybody
    everything nobody nothing none other others another oneself"""
)
# Words that can be a whole mention while saying nothing about its referent.
PRO_FORMS = (
    PERSONAL_PRONOUNS
    | DEMONSTRATIVES
    | RELATIVE_WORDS
    | INDEFINITE_PRONOUNS
    | word_set("here there then now so such both all each either neither some any 's")
)

ARTICLES = word_set("a an the")
QUANTIFIERS = word_set(
    """all another any both each either enough every few fewer less many more most much
    neither no several some such whatever whichever"""
)
DETERMINERS = ARTICLES | DEMONSTRATIVES | POSSESSIVE_DETERMINERS | QUANTIFIERS
NUMBER_WORDS = word_set(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand million billion dozen"""
)
POSSESSIVE_MARKS = word_set("'s '")

PREPOSITIONS = word_set(
    """aboard about above according across after against along alongside amid among amongst
    around as astride at atop before behind below beneath beside besides between beyond by
    concerning despite down during except for from in including inside into like near of off on
    onto out outside over past per regarding round since than through throughout till to
    toward towards under underneath unlike until unto up upon versus via with within without"""
)
COORDINATORS = word_set("and or but nor &")
SUBORDINATORS = word_set(
    """although because how if lest once though unless whenever whereas wherever whether
    while whilst"""
)

FINITE_BE = word_set("am is are was were 'm 're")
MODALS = word_set("can could may might must shall should will would ought cannot ca wo sha 'll 'd")
AUXILIARIES = FINITE_BE | MODALS | word_set("has have had 've do does did ai")

TITLES = word_set(
    """mr mr. mrs mrs. ms ms. miss dr dr. prof prof. professor sir dame lady lord madame madam
    mme. monsieur mademoiselle master captain capt. colonel col. general gen. major sergeant
    lieutenant lt. admiral president senator sen. governor gov. judge justice king queen prince
    princess pope saint st. rev. reverend aunt uncle doctor inspector"""
)
# Lower-case words that may stand inside a name.
NAME_PARTICLES = word_set("of the and & de del della di da du la le van von der den bin al el upon")
