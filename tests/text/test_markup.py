import random

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_anaphora import doc_from_markup
from spacy_anaphora.text.markup import bare_prose, prose_stretches
from spacy_anaphora.text.reading import read

NLP = spacy.blank("en")
MARKDOWN = [
    ("The [Parks Office](https://a.org/b.c 'T'). Yes", "The Parks Office. Yes"),
    ("A [link][1] and ![a cat](c.png).\n\n[1]: http://a.org", "A link and ."),
    ("***Ann*** _met_ ~~Bo~~ in un**like**ly 2 * 3", "Ann met Bo in unlikely 2 * 3"),
    ("---\ntitle: It\n---\n# Bees\nThey sting", "Bees\n\nThey sting"),
    ("\ufeff---\r\ntitle: It\r\n---\r\nOne\r\ntwo\r\n\r\nThree", "One\ntwo\n\nThree"),
    ("---\nA rule came first\n\n---", "A rule came first"),
    ("Run:\n```sh\n# it is\n```\n\n    it was\n\nDone", "Run:\n\nDone"),
    ("- one\n- two\n  1. three\n\n> four\n> > five", "one\n\ntwo\n\nthree\n\nfour\n\nfive"),
    ("> Ann\n> Lee", "Ann\nLee"),
    ("| a | b |\n|---|---|\n| a | It \\| is |", "a\u2029b\n\na\u2029It  is"),
    ("AT&amp;T isn&rsquo;t \\*it\\*", "AT&T isn’t *it*"),
    ('See [it]({{ "/a" | url }}).{: .big}\n\n{% image "it.png" %}', "See it."),
    ("{% highlight c %}\nit = 1;\n\nhe = 2;\n{% endhighlight %}\nDone", "Done"),
    ("<div>\n<p>One</p><script>it</script>\n</div>\n\nA <b>b</b><!-- it -->", "One\n\nA b"),
    ("Use <script> tags\n\nThey work", "Use \n\nThey work"),
    ("Run `make` or `` a`b ``", "Run make or a`b"),
]
HTML = [
    ("<p><b>Ann Lee</b> met Bo.</p><p>He left", "Ann Lee met Bo.\n\nHe left"),
    ("<!DOCTYPE html><title>Bees</title><style>p{}</style><h1>Hi</h1>", "Bees\n\nHi"),
    ('<a title="it > 1">Ann</a>&#39;s caf&eacute; & R&D', "Ann's café & R&D"),
    ("<ul><li>one<li>two</ul><pre><b>it</b></pre>", "one\n\ntwo"),
    ("<table><tr><td><p>a</p><td>b<tr><td>c</table>", "a\u2029b\n\nc"),
    ("Vask.<sup><a>[1]</a></sup> He was 1<sup>st</sup>", "Vask. He was 1st"),
    ("Ann\n\nLee<br>left<br><br>Bo", "Ann  Lee\nleft\n\nBo"),
    ("<![if x]>One<![endif]> <![odd> < 2", "One  < 2"),
]
CASES = [("markdown", *case) for case in MARKDOWN] + [("html", *case) for case in HTML]


@pytest.mark.parametrize(("markup", "source", "prose"), CASES)
def test_only_the_prose_is_read(markup, source, prose):
    assert bare_prose(source, markup) == prose
    doc = doc_from_markup(NLP, source, markup)
    assert doc.text == source
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    assert read(stored).text == read(NLP(prose)).text


def test_stretches_are_ranges_of_the_source():
    source = "# A *b*\n\n- [c](d) `e`"
    found = [(source[s.start : s.end], s.is_code) for s in prose_stretches(source, "markdown")]
    assert found == [("A ", False), ("b", False), ("c", False), (" ", False), ("e", True)]


def test_blocks_end_sentences_whatever_a_sentencizer_says():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp(doc_from_markup(nlp, "<h1>Bees</h1><p>They sting</p>", "html"))
    assert read(doc).text.sentences == (0, 1, 1)


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_any_source_is_kept_as_it_is(markup):
    chance = random.Random(0)
    bits = [*"*_`[]()<>|#-\\&\t\r\0\u00a0\f\u2028", "\n", "\n\n", " ", "    ", "it ", "Ann", "<b>"]
    bits += ["</b>", "&amp;", "&#10;", "|-|\n", "> ", "1. ", "<div>", "{{ a }}", "<code>", "<a:b>"]
    for _ in range(1500):
        source = "".join(chance.choices(bits, k=chance.randint(0, 25)))
        doc = doc_from_markup(NLP, source, markup)
        assert doc.text == source
        assert read(doc).text.words.count("Ann") <= source.count("Ann")


@pytest.mark.parametrize(
    ("source", "markup", "message"),
    [
        ("<div>" * 1001, "html", "more than 1,000 elements deep"),
        ("> " * 100 + "Hi", "markdown", "more than 62 blocks deep"),
        ("a" * 10_000_001, "html", "the limit is 10,000,000"),
        ("Hi", "rst", '"markdown" or "html"'),
    ],
    ids=["html", "markdown", "length", "name"],
)
def test_bad_markup_is_refused(source, markup, message):
    with pytest.raises(ValueError, match=message):
        doc_from_markup(NLP, source, markup)
