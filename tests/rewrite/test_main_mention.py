import pytest


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{a She} is {a the pilot}, {a Ann}.", "Ann"),
        ("{a She} is {a the pilot}.", "the pilot"),
        ("{a She} lost {a her} hat.", "She"),
        ("{a Her} hat fell, and {a she} ran.", "Her"),
        ("{a His} hat fell, and {a he} ran.", "he"),
        ("{a The vicar's} dog woke {a the vicar}.", "the vicar"),
        ("{a Ann's} dog woke {a her}.", "Ann's"),
        ("{a Byron} wrote. {a Ada Byron} read. {a Byron} slept.", "Ada Byron"),
        ("{a Dogs} bark, and I like {a Rex and Fido}, both {a dogs}.", "Rex and Fido"),
        ("{a The bridge was shut}. {a It} hurt. {a The closure} ended.", "The closure"),
        ("They {a closed} it. {a The closure} ended.", "The closure"),
        ("{a The country} is {a the US}.", "the US"),
        ("{a Ralph} met me. Yes, {a sir}. {a Sir Ralph} left.", "Sir Ralph"),
        ("Yes, {a sir}. No, {a sir}. I left {a the porter}.", "the porter"),
        ("{a Young Holt} rang. {a Holt} sat. {a Holt} left.", "Holt"),
        ("{a Elm Inn} is old. I like {a the Elm Inn}. {a The Elm Inn} is shut.", "the Elm Inn"),
        ("{a A fool} rang. {a The clerk} sat. {a The clerk} left.", "The clerk"),
        ("An odd {a cousin} rang. I like {a my cousin}.", "my cousin"),
    ],
)
def test_the_most_informative_mention_is_chosen(marked, source, expected):
    [entity] = marked(source)._.discourse_entities
    assert entity.main.text == expected
