import io
import os

import pytest

from tracker.engine import limits
from tracker.engine.message import Refusal
from tracker.storage.encodings.decoding import decode, guessed_encoding, script_lines

TEXT = 'name = "霧島　アヤ"\nnotes = "上で①髙橋と会う"\n'
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVED = [(encoding, mark) for encoding in UNICODE for mark in ("", "\ufeff")] + [("cp932", "")]


def lines_of(data):
    lines = script_lines(io.BufferedReader(io.BytesIO(data)))
    return [line.message.key if isinstance(line, Refusal) else line for line in lines]


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, mark, end):
    data = (mark + TEXT.replace("\n", end)).encode(encoding)
    assert decode(data) == TEXT
    assert lines_of(data) == TEXT.splitlines()


@pytest.mark.parametrize(
    "word",
    [
        "Renée",
        "don’t",
        "PC’s",
        "“Aya”",
        "‘Ben’",
        "Émile",
        "Müller",
        "Ärger",
        "a – b",
        "a—b",
        "façade",
        "5°",
        "“Run…”",
        "São João",
    ],
)
def test_western_text_is_not_taken_for_japanese(word):
    assert decode(f"name,hp\n{word},3\n".encode("cp1252")) == f"name,hp\n{word},3\n"


@pytest.mark.parametrize(
    "word",
    [
        "敵",
        "猫",
        "狼",
        "鬼",
        "剣",
        "棒",
        "虎",
        "竜",
        "兵士A",
        "アヤ",
        "ｺﾞﾌﾞﾘﾝ",
        "ｼﾞｮﾝ･ｽﾐｽ",
        "山田",
        "HP値",
        "忍者",
        "魑魅魍魎",
        "で補完",
        "指",
    ],
)
def test_japanese_text_is_not_taken_for_western(word):
    for text in (f"name,hp\n{word},3\n", f'side = "{word}"\n'):
        assert decode(text.encode("cp932")) == text


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"name\n\xe9a\n", "ambiguous-encoding"),
        ("名前,体力\nアヤは元刑事です,3\n".encode("euc-jp"), "unknown-encoding"),
        ("name\nИван Петрович\n".encode("cp1251"), "unknown-encoding"),
        ("霧島アヤ".encode()[:-1], "damaged-text"),
        ("霧島アヤ\n".encode() + "チ".encode("cp932"), "damaged-text"),
        ("abc".encode("utf-16")[:-1], "damaged-text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0", "binary"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(data, reason):
    with pytest.raises(Refusal) as caught:
        decode(data)
    assert caught.value.message.key == f"refuse.{reason}"


@pytest.mark.parametrize(
    ("encoding", "name", "words"),
    [
        ("mac-roman", "Mac Roman", ["René", "Zoë", "François", "Sánchez", "Hélène", "Émile", "Mégane"]),
        ("cp1250", "Windows-1250", ["Łukasz", "Wałęsa", "Šťastný"]),
    ],
)
def test_mac_roman_and_central_european_text_is_read_where_it_shows(encoding, name, words):
    for word in words:
        data = f"name,hp\n{word},3\n".encode(encoding)
        assert decode(data) == f"name,hp\n{word},3\n"
        assert [warning.args for warning in guessed_encoding(data)] == [{"encoding": name, "word": word}]


@pytest.mark.parametrize("encoding", ["mac-roman", "cp1250"])
def test_their_other_text_gets_a_warning(encoding):
    words = "María Müller Jörg Ángel Ñu Björn Åsa Søren Straße Dvořák Čapek Michał Świt Żaneta Győző Kuźma Tomáš"
    for word in words.split():
        data = f"name,hp\n{word},3\n".encode(encoding, "ignore")
        assert decode(data) == data.decode(encoding) or guessed_encoding(data), word


def test_unicode_and_plain_japanese_get_no_warning():
    for encoding in [*UNICODE, "cp932"]:
        assert guessed_encoding(TEXT.encode(encoding)) == guessed_encoding("name\n猫".encode(encoding)) == []


def test_a_stray_zero_byte_does_not_make_text_wide():
    assert decode(b"name,hp\nAya\0,30\n") == "name,hp\nAya\0,30\n"


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_pipe_gives_each_line_before_the_next_is_written(encoding, mark, end):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as stream, os.fdopen(writing, "wb", buffering=0) as pipe:
        if os.name == "posix":
            os.set_blocking(reading, False)  # Reading ahead then fails, instead of hanging.
        lines = script_lines(stream)
        for index, line in enumerate(["start", "attack 上田さん", "", "end"]):
            pipe.write(((mark if index == 0 else "") + line + end).encode(encoding))
            assert next(lines) == line


def test_a_line_end_split_between_reads_counts_once():
    assert lines_of(b"#" * 65_535 + b"\r\nend")[1:] == ["end"]


def test_a_script_goes_on_after_a_line_that_cannot_be_read():
    long = b"x" * 10 * limits.LINE_LENGTH
    assert lines_of(b"a\n\x81\n" + long + b"\nb") == ["a", "refuse.unknown-encoding", "refuse.too-long", "b"]


def test_earlier_lines_settle_an_ambiguous_one():
    assert lines_of("note こんにちは\n".encode("cp932") + b"\xe9a\n")[1] == b"\xe9a".decode("cp932")
    assert lines_of("note “hello”\n".encode("cp1252") + b"\xe9a\n")[1] == "éa"
