"""Keys on which the spellings of one thing collide. Each is made for all texts at once, from their joined text."""

import re
import unicodedata
from collections.abc import Sequence

# Short forms that are read in one way wherever they stand. Street and Saint never stand in the same place.
_SHORT_FORMS = """
    sr senior snr, jr junior jnr, mgr manager, asst assistant, dir director, exec executive, atty attorney,
    esq esquire, prof professor, dept department, univ university, intl international, natl national,
    govt government, mgmt management, mfg manufacturing, svc service, svcs services, ctr center centre,
    hosp hospital, inst institute, assn association, bros brothers, misc miscellaneous, approx approximately,
    inc incorporated, ltd limited, corp corporation, co company,
    st street saint, ste sainte suite, rd road, ave avenue av, blvd boulevard, dr drive doctor, ln lane, ct court,
    pl place, sq square, hwy highway, pkwy parkway, apt apartment, bldg building, mt mount, mtn mountain, ft fort,
    hts heights, twp township, yr year, yrs years, wk week, wks weeks, hrs hours, mins minutes, mos months
"""
SHORT_FORM = {word: words[0] for words in map(str.split, _SHORT_FORMS.split(",")) for word in words}

# Cyrillic and Greek letters that are drawn like Latin ones, and typographic marks.
_LOOK_ALIKES = str.maketrans("аеорсухіоο’‘`´“”–—‐‑", "aeopcyxioo''''\"\"----")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# A mark says something at the start (.NET, -ve), between digits (1-2, 1.5), and as a sign at the end (A-, 5').
# The first line only saves time: it passes over what is no mark, and a lone space, which would replace itself.
_IDLE_MARKS = re.compile(
    r"(?=[-.,;:/_ (])(?! [a-z0-9])"
    r"(?:(?<=[^\W\d_])[-.,;:/_ (]+(?=\w)|(?<=\d)[-.,;:/_ (]+(?=[^\W\d_])"
    r"|(?<=\d)[,;:]? (?=\d)|(?<=[^\0])[.,;:]+(?=\0))"
)
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])'(?=[^\W\d_]| )|\)")


def folded(texts: Sequence[str]) -> list[str]:
    """The words of each text, without case, accents and idle punctuation, and with "and" for "&".

    >>> folded(["St. Étienne", "R&D (North)", "O'Neill, Inc.", "A-", "1-2"])
    ['st etienne', 'r and d north', 'oneill inc', 'a-', '1-2']
    """
    joined = "\0".join(["", *texts, ""]).casefold()
    if joined.count("\0") > len(texts) + 1:
        return folded([text.replace("\0", "\ufffd") for text in texts])
    if not joined.isascii():
        joined = _ACCENTS.sub("", unicodedata.normalize("NFD", joined)).translate(_LOOK_ALIKES)
    if "'" in joined or ")" in joined:
        joined = _APOSTROPHE.sub("", joined)
    words = " ".join(_IDLE_MARKS.sub(" ", joined.replace("&", " and ")).split())
    return words.replace(" \0", "\0").replace("\0 ", "\0").split("\0")[1:-1]


def compact(key: str) -> str:
    """A folded text with its words shortened and joined. Numbers stay apart.

    >>> compact("senior vice president"), compact("u s dollar"), compact("unit 1 2")
    ('srvicepresident', 'usdollar', 'unit1 2')
    """
    words = key.split(" ")
    if len(words) == 1:
        return key
    short = list(map(SHORT_FORM.get, words, words))
    return joined if (joined := "".join(short)).isalpha() else _IDLE_SPACE.sub("", " ".join(short))


def accents(text: str) -> list[str]:
    return [] if text.isascii() else _ACCENTS.findall(unicodedata.normalize("NFD", text.casefold()))
