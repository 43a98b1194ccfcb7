"""Chat logs and meeting exports, in which a program wrote a header for each message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .labels import Label, is_name
from .turns import Line, speaker_name

# Every repeat has a bound, so that no pattern is slow on a long line.
_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[APap]\.?\s?[Mm]\b\.?)?"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:\s?[AP]M)?"
_ASIDE = r"(?:\s?\([^()]{1,60}\))?"
_LINE_START, _LINE_END = r"(?<![^\r\n\ufeff])", r"[ \t]{0,8}(?![^\r\n])"

_WHATSAPP_STAMP = (
    rf"\u200e?(?:\[(?:{_DATE},? {_TIME}|{_TIME}, {_DATE})\]|{_DATE},? {_TIME} [-–]) \u200e?"
)
_IRC_STAMP = rf"[\[(]?(?:{_DATE}[ T]|[A-Z][a-z]{{2}} [ \d]?\d )?{_TIME}(?:\.\d{{1,6}})?Z?[\])]?"
_NICK = r"(?P<name>[^\W\d][\w|^`{}\[\]\\-]{0,39}|[\[{^`|][\w|^`{}\[\]\\-]{1,39})"
_IRC_EVENT = (
    r"(?:Joins|Parts|Quits|Topic|Now talking|Disconnected|You are now)\b"
    r"|\S{1,40} (?:\(\S{1,200}\) )?(?:has (?:joined|left|quit|kicked|changed)|is now known as"
    r"|was kicked|sets (?:mode|ban)|changes topic|(?:gives|removes) (?:channel|voice))\b"
)


@dataclass(frozen=True)
class Log:
    """A layout. All patterns but `unread` are matched at the start of a line."""

    # Up to a message's first word, with its sender in the group `name`.
    header: re.Pattern[str]
    # A line that the program wrote about the conversation.
    notice: re.Pattern[str] | None = None
    # What the program wrote inside a message.
    unread: re.Pattern[str] | None = None
    # Up to words that are about a person, and not said by them: "* ann waves".
    action: re.Pattern[str] | None = None
    # Speech is cut wherever the speaker drew breath, so a sentence runs over headers.
    is_speech: bool = False
    # Whether a line of prose can look like a header, as "Lunch 12:30" does.
    is_ambiguous: bool = False

    def labels(self, text: str, lines: Iterable[Line]) -> list[Label]:
        """The headers and the notices among the `lines` of the text."""
        found = []
        for start, end in lines:
            header = self.header.match(text, start, end)
            # "June 2, 2026, 10:00AM" has the shape of a name and a time.
            if self.is_ambiguous and self.notice and self.notice.match(text, start, end):
                header = None
            if header and (name := self._sender(header)):
                found.append(Label(name, *header.span()))
            elif self.action and (action := self.action.match(text, start, end)):
                found.append(Label("", *action.span()))
            elif self.notice and self.notice.match(text, start, end):
                found.append(Label("", start, end))
        return found

    def _sender(self, header: re.Match[str]) -> str:
        name = speaker_name(header["name"])
        # Teams sets the time off by several spaces, and then takes any name.
        is_doubtful = header.groupdict().get("gap") == " "
        return "" if is_doubtful and not (name and is_name(name)) else name


_WHATSAPP = Log(
    # A notice can quote a colon: Ann changed the subject to "Trip: June".
    header=re.compile(rf'{_WHATSAPP_STAMP}(?:~\s)?(?P<name>[^:"“]{{1,60}}):(?: |$)'),
    notice=re.compile(_WHATSAPP_STAMP),
    unread=re.compile(
        # iOS starts whatever it writes itself with a left-to-right mark, in every language.
        r"(?<=: )\u200e[^\r\n]*|\u200e?<(?:This message was edited|attached: [^<>\r\n]{1,200})>"
        r"|\u200e\w{1,12}(?: \w{1,12})? omitted"
        r"|(?<=: )(?:<[^\W\d][\w ]{1,40} \w{1,20}>|[^\r\n]{1,200} \(file attached\)|null|POLL:"
        r"|This message was deleted\.?|You deleted this message\.?|Missed (?:voice|video) call"
        rf"|Waiting for this message|live location shared|location: \S{{1,200}}){_LINE_END}"
        r"|@(?=\u2068)|[\u2068\u2069]"
    ),
)
_IRC = Log(
    header=re.compile(
        # WeeChat has columns where the others have angle brackets.
        rf"(?:(?:{_IRC_STAMP}\s{{1,20}})?(?P<angle><) {{0,20}}|{_IRC_STAMP}\t)"
        rf"[~&@%+]?{_NICK}(?(angle)>(?:\s|$)|\t)"
    ),
    notice=re.compile(
        rf"{_IRC_STAMP}\s{{1,20}}(?:[*=-]|<-|Topic\b)|\*{{1,4}}\s|-!- |--- |=== |[<-]-[->]\s"
        r"|Session (?:Start|Close|Ident|Time): "
    ),
    action=re.compile(rf"(?:{_IRC_STAMP})?\s{{0,20}}\*\s(?!{_IRC_EVENT})"),
    unread=re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]"),
)
_ZOOM_CHAT = Log(
    header=re.compile(
        rf"(?:{_DATE} )?{_CLOCK}(?:\s{{1,4}}From\s{{1,4}}|\t)(?P<name>[^:\t]{{1,60}}?){_ASIDE}"
        r"(?:\s{1,4}[Tt]o\s[^:]{1,90}?)?\s?:(?:\s|$)"
    ),
    unread=re.compile(
        r'(?<=[\t:])[ ]?(?:Reacted to|Replying to|Removed an? \S{1,8} reaction from) "[^\r\n]*'
    ),
)
_ZOOM_CAPTIONS = Log(
    header=re.compile(rf"\[(?P<name>[^\[\]]{{1,60}}?){_ASIDE}\] {_CLOCK}\s{{0,8}}$"),
    is_speech=True,
)
_TEAMS_CHAT = Log(
    header=re.compile(
        rf"\[(?:[\w/.-]{{1,10}},? )?{_CLOCK}\](?P<gap> )"
        rf"(?P<name>[^\W\d_][^:!?]{{0,59}}?)(?<!\.){_ASIDE}\s{{0,8}}$"
    ),
    unread=re.compile(rf"{_LINE_START}\s?(?:like|heart|laugh|surprised) \d{{1,3}}{_LINE_END}"),
    is_ambiguous=True,
)
_TEAMS_TRANSCRIPT = Log(
    header=re.compile(
        rf"\s{{0,8}}(?P<name>[^\W\d_][^:!?]{{0,59}}?)(?<![.\s]){_ASIDE}"
        rf"(?P<gap>\s{{1,12}}){_CLOCK}\s{{0,8}}$"
    ),
    notice=re.compile(
        r"(?:.{1,80} (?:started|stopped) transcription|.{1,200}-Meeting (?:Recording|Transcript)"
        rf"|(?:\w{{3,9}} \d\d?,|\d\d? \w{{3,9}}) \d{{4}}, {_TIME}"
        r"|(?:\d\dh |\dh )?(?:\d\d?m )?\d\d?s|Transcribed by \S{1,80})\s{0,8}$"
    ),
    is_speech=True,
    is_ambiguous=True,
)
LOGS = (_WHATSAPP, _IRC, _ZOOM_CHAT, _ZOOM_CAPTIONS, _TEAMS_CHAT, _TEAMS_TRANSCRIPT)
