"""Annotated fixtures in one line: `[a Ann] met [b Tom] . [c=a+b They] left . [- It] rained .`"""

from spacy_anaphora.records import Document, Entity, Group, Mention, NonReferring, Sentence, Word

TOY_TEXTS = [
    "[a Ann] met [b Tom] . [c=a+b They] left . [- It] rained .",
    "[a The fox] saw [b a crow] . [a It] ran to [c [a its] den] .",
    "[a Bo] called [b Liz] and [a he] hugged [b her] . [c=a+b They] sang .",
    "[a The kids] fed [b a goat] . [a They] laughed .",
]


def parse(markup, name="doc"):
    document = Document(name, [])
    opened, entities, start = [], {}, 0
    for item in markup.replace("]", " ] ").split():
        size = len(document.words)
        if item.startswith("["):
            opened.append((item[1:], size))
        elif item == "]":
            label, first = opened.pop()
            entity, _, members = label.partition("=")
            mention = Mention(first, size)
            if entity == "-":
                document.non_referring.append(NonReferring(mention))
            else:
                entities.setdefault(entity, []).append(mention)
            if members:
                document.groups.append(Group(entity, tuple(members.split("+")), mention))
        else:
            if item == "." and size:
                document.words[-1].space = ""
                document.sentences.append(Sentence(start, size + 1))
                start = size + 1
            document.words.append(Word(item))
    document.words[-1].space = ""
    document.entities = [Entity(name, sorted(mentions)) for name, mentions in entities.items()]
    return document


def toy_documents():
    return [parse(text, f"toy-{number}") for number, text in enumerate(TOY_TEXTS)]


def clusters(doc):
    return [[span.text for span in entity.mentions] for entity in doc._.discourse_entities]


def plurals(doc):
    return [(p.anaphor.text, [m.main.text for m in p.members]) for p in doc._.plural_entities]


def results(doc):
    """All that the pipes found, as plain data."""
    return {
        "entities": [
            (entity.id, [(s.start, s.end) for s in entity.mentions], entity.scores)
            for entity in doc._.discourse_entities
        ],
        "plurals": [
            (p.anaphor.start, p.entity.id, [m.id for m in p.members], p.scores, p.kind)
            for p in doc._.plural_entities
        ],
        "non_referring": [(s.start, s.end, s.label_) for s in doc.spans["non_referring"]],
    }
