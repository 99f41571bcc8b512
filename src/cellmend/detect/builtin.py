"""The detectors that ship with cellmend."""

from cellmend.detect.conversions import Conversions
from cellmend.detect.protocol import Detector
from cellmend.detect.rows.arithmetic import Arithmetic
from cellmend.detect.rows.coordinates import Coordinates
from cellmend.detect.rows.date_parts import DateParts
from cellmend.detect.rows.ranges import Ranges
from cellmend.detect.rows.repeats import Repeats
from cellmend.detect.rows.shifts import Shifts
from cellmend.detect.rows.sources import Sources
from cellmend.detect.rows.spreadsheet import SpreadsheetDamage
from cellmend.detect.values.aliases import NameAliases
from cellmend.detect.values.blanks import Blanks
from cellmend.detect.values.clusters import Clusters
from cellmend.detect.values.forms import Forms
from cellmend.detect.values.layouts import Layouts
from cellmend.detect.values.lists import Lists
from cellmend.detect.values.mail_domains import MailDomains
from cellmend.detect.values.reference import Reference
from cellmend.detect.values.scale import WrongScale
from cellmend.detect.values.spelling import Spelling
from cellmend.detect.values.stray_characters import StrayCharacters
from cellmend.detect.values.text import Text

# They run in this order. A check of values sees the sure changes of those before it.
DETECTORS: tuple[Detector, ...] = (
    Text(),
    Blanks(),
    Conversions(),
    Forms(),
    NameAliases(),
    MailDomains(),
    Layouts(),
    StrayCharacters(),
    WrongScale(),
    Reference(),
    Clusters(),
    Lists(),
    Spelling(),
    SpreadsheetDamage(),
    Coordinates(),
    Shifts(),
    Arithmetic(),
    DateParts(),
    Ranges(),
    Repeats(),
    Sources(),
)  # fmt: skip
