import pytest


@pytest.mark.parametrize(
    "source",
    [
        '"{a I} lost {a my} key," said {a the porter}.',
        '{a Tom} left. "{a He} is late," I said, and {a he>Tom} was.',
        "{a Tom} left. “{a He} is late,” I said, and {a he>Tom} was.",
        "{a Tom} left. ‘{a He}’s late, {a he} is,’ I said, and {a he>Tom} was.",
        "{a Tom} left. '{a He}'s at the boys' club, {a he} is,' I said, and {a he>Tom} was.",
        "{a Tom} left. « {a He} is late », I said, and {a he>Tom} was.",
        "{a Tom} left. ``{a He} is late,'' I said, and {a he>Tom} was.",
        '{a Tom} left. " {a He} is late , " I said , and {a he>Tom} was .',
        "{a Tom} left. \"I said 'go' to {a him}.\" {a He>Tom} went.",
        '{a Tom} left. "Wait--" {a he>Tom} said--"for {a him}." {a He>Tom} went.',
        '{a Tom} left.\n\n"{a He} ran.\n\n"{a He} fell."\n\n{a He>Tom} had.',
        "{a Tom} left.\n\n“{a He} ran.\n\n“{a He} fell.”\n\n{a He>Tom} had.",
        "{a Tom} left.\n\n'{a He} ran.\n\n'{a He} fell.'\n\n{a He>Tom} had.",
        '{a Tom} left.\r\n\r\n"{a He} ran.\r\n\r\n{a He} fell."\r\n\r\n{a He>Tom} had.',
        '{a Tom} left. "{a He} ran.\n\n{a He>Tom} had.',
    ],
)
def test_quotations_are_left(check, source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        '{a Tom} left . " Go . " " Now ! " cried Bo . " Why ? " {a he>Tom} said .',
        '{a Tom} left . " A stray . Then " Go , " {a he>Tom} said .',
        '{a Tom} cut a 5" nail, and {a he>Tom} bent it.',
        "{a Tom} liked the '90s, and {a he>Tom} ran the boys' club.",
        "{a Tom} saw 'em, and {a he>Tom} kept goin' home.",
    ],
)
def test_other_marks_open_no_quotation(check, source):
    check(source)


@pytest.mark.parametrize("mark", ['"', "“", "‘", "'"])
def test_a_stray_mark_does_not_silence_the_rest(check, mark):
    check(f"{{a Tom}} left. {mark}Well. {'Rain fell. ' * 300}{{a He>Tom}} ran.")
    check(f"{{a Tom}} left. {mark}Well. {'Rain fell. ' * 12}\n{{a He>Tom}} ran.")


def test_quotations_can_be_rewritten(check):
    check('{a The cook} left. "{a He>The cook} is late," I said.', quotations=True)
    check(
        '"{a I>The porter} lost {a my>the porter\'s} key," said {a the porter}.',
        quotations=True,
        first_second_person=True,
    )
