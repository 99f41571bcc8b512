import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from cellmend.errors import InputError
from cellmend.neural.deeprepair.space import ValueSpace
from cellmend.neural.pretrained import Pretrained
from cellmend.neural.rows import Rows
from tests.neural.clinics import CLEAN, counted

VECTORS = {"fayette": [1, 0, 0], "surgery": [0.9, 0.1, 0], "new_york": [0, 1, 0], "new": [0, 0, 1], "hope": [0, 1, 1]}


def word2vec_file(path):
    keyed = KeyedVectors(3)
    keyed.add_vectors(list(VECTORS), np.array(list(VECTORS.values()), np.float32))
    keyed.save_word2vec_format(str(path), binary=".bin" in path.suffixes)
    return path


@pytest.fixture(scope="module")
def fasttext(tmp_path_factory):
    model = FastText([row[:3] for row in CLEAN], vector_size=24, bucket=5_000, min_count=1, epochs=1, workers=1)
    path = tmp_path_factory.mktemp("embeddings") / "towns.bin"
    save_facebook_model(model, str(path))
    return path, model


def space(path):
    table_counts, table = counted(CLEAN[:96])
    return ValueSpace.learn(
        Rows.of(table_counts, table), np.ones((96, 7), bool), np.zeros((7, 1), int), 0, Pretrained.read(path)
    )


@pytest.mark.parametrize("name", ["words.vec", "words.bin", "words.bin.gz"])
def test_a_word2vec_file_gives_a_value_its_own_vector_or_the_mean_of_its_words(tmp_path, name):
    embedding = Pretrained.read(word2vec_file(tmp_path / name)).embedding(["FAYETTE", "New York", "new HOPE", "zz"])
    assert embedding.vectors.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0.5, 1], [0, 0, 0]]


def test_a_word_that_was_cut_within_a_character_does_not_spoil_the_file(tmp_path):
    (tmp_path / "words.vec").write_bytes(b"2 2\ncaf\xc3 0 1\nfayette 1 0\n")
    assert Pretrained.read(tmp_path / "words.vec").embedding(["fayette"]).vectors.tolist() == [[1, 0]]


def test_a_fasttext_file_composes_an_unseen_value_as_gensim_does(fasttext):
    path, model = fasttext
    assert Pretrained.read(path).embedding(["FAYETE"]).embed(["FAYETE"])[0] == pytest.approx(
        model.wv["FAYETE"], abs=1e-6
    )


def test_a_word2vec_file_decides_the_context_and_a_fasttext_file_the_spelling(tmp_path, fasttext):
    assert space(word2vec_file(tmp_path / "words.vec")).closest("FAYETTE", 1, None)[0][0] == "surgery"
    spelt = space(fasttext[0])
    assert spelt.spelling.vectors.shape[1] == 24
    assert spelt.closest("FAYETE", 1, None)[0][0] == "FAYETTE"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.vec", b""),
        ("table.csv", b"a,b\n1,2\n"),
        ("short.vec", b"3 2\nfayette 1 2\n"),
        ("ragged.vec", b"1 3\nfayette 1 2\n"),
        ("nan.vec", b"1 2\nfayette nan 2\n"),
        ("huge.vec", b"999999999999 999999\n"),
        ("noise.bin", bytes(range(128, 256))),
        ("plain.vec.gz", b"1 2\nfayette 1 2\n"),
        ("damaged.vec.gz", gzip.compress(b"1 2\nfayette 1 2\n", mtime=0)[:10] + b"\xff" * 20),
        ("absent.vec", None),
    ],
)
def test_an_unreadable_file_is_refused_in_one_line(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=rf"^cannot read embeddings from .*{name} .* fastText .bin file$"):
        Pretrained.read(tmp_path / name)


@pytest.mark.parametrize("kept", [4, 60, 200, 5_000, 300_000])
def test_a_fasttext_file_that_was_cut_short_is_refused(tmp_path, fasttext, kept):
    (tmp_path / "cut.bin").write_bytes(fasttext[0].read_bytes()[:kept])
    with pytest.raises(InputError, match="cannot read embeddings"):
        Pretrained.read(tmp_path / "cut.bin")


def test_a_file_in_another_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="none of the table's values"):
        Pretrained.read(word2vec_file(tmp_path / "words.vec")).embedding(["東京"])
