import random
import string

from cellmend.profile.letters import Letters, layout, shape
from cellmend.profile.near import NearIndex


def test_every_single_slip_finds_its_word():
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase + "é中", k=rng.randint(6, 14))) for _ in range(300)]
    slips = []
    for word in words:
        at = rng.randrange(len(word) - 1)
        middles = ["", "#", word[at] + "#"]
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        slips.append(rng.choice([swapped, *(word[:at] + middle + word[at + 1 :] for middle in middles)]))
    asked, found = NearIndex.of(Letters.of(words)).neighbours(Letters.of(slips), 4)
    assert {(at, at) for at in range(300)} <= set(zip(asked.tolist(), found.tolist(), strict=True))


def test_hashed_shapes_group_texts_as_the_readable_ones_do():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abAB12- ", k=rng.randint(0, 4))) for _ in range(500)]
    letters = Letters.of(texts)
    for hashes, view in ((letters.layouts(), layout), (letters.shapes(), shape)):
        pairs = set(zip(hashes.tolist(), map(view, texts), strict=True))
        assert len(pairs) == len(set(hashes.tolist())) == len(set(map(view, texts)))
