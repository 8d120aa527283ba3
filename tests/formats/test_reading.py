import contextlib
import dataclasses
import gzip
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.errors import InputError
from annotation.formats import bundles
from annotation.formats.reading import read_files
from annotation.formats.records import Hints
from tests.building import upload
from tests.importing.samples import zipped

LINES = "One dog.\nTwo cats.\n"


def read(files, **hints):
    return read_files([upload(name, content) for name, content in files.items()], Hints(**hints))


def checks(folder):
    return json.loads((folder / "expected.json").read_text())["checks"]


def test_a_real_wmt_folder_reads_as_a_zip(reference_data):
    folder = reference_data / "wmt23-en-he"
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}
    contents, published = read({"wmt.zip": zipped(files | {"__MACOSX/._x": "x", "README.md": "x"})})
    texts = contents.texts
    assert set(texts.outputs) == set(checks(folder)["other_references"]["values"]["bleu-refB"])
    assert (list(texts.references), contents.languages) == (["refA", "refB"], ("en", "he"))
    assert texts.sources == next(folder.glob("sources/*")).read_text().split("\n")[:-1]
    assert "not recognised: expected.json" in contents.notes[0]
    # Its `id` numbers submissions, not segments.
    assert all(one.corpus is not None and not one.segments for one in published.scores)


def test_real_wmt_xml_has_its_counts(reference_data):
    folder = reference_data / "wmt22-xml-en-hr"
    counts = checks(folder)["counts"]["values"]
    (contents,) = read({"data": next(folder.glob("*.gz")).read_bytes()})
    texts = contents.texts
    for columns, key in ((texts.outputs, "systems"), (texts.references, "references")):
        assert {name: sum(map(bool, one)) for name, one in columns.items()} == counts[key]
    assert len(set(texts.keys)) == sum(map(bool, texts.sources)) == counts["source segments"]
    domains = dict(zip(texts.documents, texts.domains, strict=True))
    # The file's news document upi.176275 has no segments, so no row can belong to it.
    assert len(domains) == counts["documents"] - 1
    assert list(domains.values()).count("news") == counts["domain news"] - 1
    assert contents.languages == ("en", "hr")


def test_real_sgml_has_its_counts_apart_and_together(reference_data):
    folder = reference_data / "sgml"
    files = {path.name: path.read_bytes() for path in folder.glob("*.sgm")}
    for name, counts in checks(folder)["counts"]["values"].items():
        texts = read({name: files[name]})[0].texts
        assert (len(set(texts.documents)), len(texts)) == (counts["documents"], counts["segments"])
    texts = read(files, languages=("en", "de"))[0].texts
    assert (len(texts), len(texts.outputs), len(texts.references)) == (43, 3, 1)
    assert texts.keys[0] == "bbc.381790#1"
    assert all(map(all, texts.outputs.values()))


@pytest.mark.parametrize(
    "names",
    [
        ["source.txt", "ref.txt", "all.docs", "reformer.txt", "my-mt.txt"],
        ["t.src.en", "t.ref.de", "t.docs", "t.hyp.reformer.de", "t.hyp.my-mt.de"],
        ["sources/a", "references/b", "documents/c", "outputs/reformer", "outputs/my-mt"],
        [f"/.my/documents/{name}" for name in ("src", "refA", "x.docs", "reformer", "my-mt")],
    ],
)
def test_paths_give_files_their_roles(names):
    (contents,) = read({name: f"news\tline {at}\n" * 3 for at, name in enumerate(names)})
    texts = contents.texts
    assert (texts.sources[0], texts.documents[0]) == ("news\tline 0", "line 2")
    assert [column[0] for column in texts.references.values()] == ["news\tline 1"]
    assert (list(texts.outputs), contents.languages) == (["reformer", "my-mt"], ("", ""))


def test_one_of_several_language_pairs_must_be_chosen():
    files = {
        f"{folder}/t.{pair}.{kind}": pair
        for pair in ("en-de", "zh-en")
        for folder, kind in (("sources", "src.en"), ("outputs", "hyp.A.en"))
    }
    with pytest.raises(InputError, match="en-de, zh-en"):
        read({"all.zip": zipped(files)})
    assert read({"all.zip": zipped(files)}, languages=("zh", "en"))[0].texts.sources == ["zh-en"]


def test_a_late_file_is_trimmed_and_measured_as_the_others_were():
    ends = read({"t.hyp.A.de": LINES, "t.hyp.B.de": LINES})[0].texts.name_ends
    late = read({"t.hyp.gpt-3.5.de.gz": "x\n\n", "other.txt": LINES}, name_ends=ends, lines=2)
    assert late[0].texts.outputs == {"gpt-3.5": ["x", ""], "other": LINES.splitlines()}
    with pytest.raises(InputError, match="has 2 lines, but the dataset has 3"):
        read({"c.txt": LINES}, lines=3)
    assert list(read({"t.ref.refA.de": LINES})[0].texts.references) == ["refA"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, world", "Well, that is a much longer line.", "Yes, and this one is, too."],
        ["He came,she left.", "It rained,we stayed.", "One,two."],
        ["A dog\tbarks.", "A cat\tsleeps.", "A cow\tmoos."],
        ["The system score", "A new model", "Our first output"],
        ["output 1 of line 1", "output 1 of line 2", "output 1 of line 3"],
        ["Source, target and system", "It is late.", "We left, at last, for home."],
        ["[Music]", '{"a" is odd}', '"Quoted", he said.'],
        ["<b>Bold</b> text", "1,5", "2;3"],
        ["Hello,world", "Good,day to all of you, my friends", "Fine"],
    ],
)
def test_sentences_are_not_a_table(lines):
    assert read({"out.txt": "\n".join(lines)})[0].texts.outputs == {"out": lines}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("out.txt", "Nr\tSatz\n1\tEin Hund.\n2\tZwei Katzen.\n"),
        ("out.txt", "1\tEin Hund.\n2\tZwei Katzen.\n"),
        ("out.txt", "wer was wie\nanna a 4\nben b 5\n"),
        ("out.tsv", "One dog.\tEin Hund.\nTwo cats.\tZwei Katzen.\n"),
    ],
)
def test_a_table_is_not_taken_for_lines(name, content):
    with pytest.raises(InputError, match="--column HEADING=ROLE"):
        read({name: content})


def test_media_attach_to_the_lines_that_name_them():
    files = {"source.txt": "a.png\nb.mp3\n", "x.txt": LINES, "a.png": b"\x89PNG"}
    media = read(files | {"more.zip": zipped({"clips/b.mp3": b"ID3"})})[0].texts.media
    assert {line: one.content for line, one in media.items()} == {
        "a.png": b"\x89PNG",
        "b.mp3": b"ID3",
    }
    assert "a.png" in read(files | {"source.txt": LINES})[0].notes[-1]


def test_zips_have_limits(monkeypatch):
    monkeypatch.setattr(bundles, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(bundles, "MOST_ENTRIES", 5)
    half = gzip.compress(b"a" * 600_000)
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"x": "x"})})})})
    for content, message in [
        (zipped({"a": "a" * 2**21}), "limit of 1 MB"),
        (zipped({"a.gz": half, "b.gz": half}), "limit of 1 MB"),
        (zipped(dict.fromkeys("abcdef", "x")), "limit of 5 files"),
        (deep, "nested at most 3"),
        (zipped({"README": "x"}), "no texts"),
    ]:
        with pytest.raises(InputError, match=message):
            read({"all.zip": content})


def xml(texts, lang="de"):
    segments = "".join(f'<seg id="{at}">{escape(text)}</seg>' for at, text in enumerate(texts))
    parts = f'<src lang="en">{segments}</src><hyp system="A" lang="{lang}">{segments}</hyp>'
    return f'<dataset><doc id="d{lang}" domain="news">{parts}</doc></dataset>'


def sgml(texts, kind="tstset"):
    segments = "".join(f'<seg id="{at}">{escape(text)}</seg>\n' for at, text in enumerate(texts))
    return f'<{kind} srclang="any" trglang="de">\n<DOC docid="dde">\n{segments}</doc></{kind}>'


printable = st.text(st.characters(exclude_categories=["C"]), min_size=1).map(str.strip)


@given(st.lists(printable, min_size=1), st.sampled_from([xml, sgml]))
def test_marked_up_texts_come_back_unchanged(texts, write):
    found = read({"A.txt": write(texts).encode("utf-8-sig")})[0].texts
    assert (found.outputs, found.keys[0]) == ({"A": texts}, "dde#0")


def test_xml_with_several_pairs_keeps_the_chosen_one():
    files = {"a.xml": xml(["x"]), "b.xml": xml(["y"], "fr")}
    assert read(files, languages=("en", "fr"))[0].texts.sources == ["y"]
    with pytest.raises(InputError, match="en-de, en-fr"):
        read(files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": '<!DOCTYPE d [<!ENTITY e "x">]>' + xml(["x"])}, "a: XML that declares entities"),
        ({"a": sgml(["x", "y"]).replace("x</seg>", "x")}, "a, line 3: this seg is not closed"),
        ({"a": sgml(["x"]).removesuffix("</tstset>")}, "a is cut short"),
        ({"a": sgml(["x", "y"]), "b": sgml(["x"], "srcset")}, "a: the source has no segment 1"),
        ({"a": sgml(["x", "y"]).replace('"1"', '"0"')}, "two different texts"),
        ({"a": '<?xml version="1.0"?>\n<tmx/>'}, "no layout that we read"),
        ({"src.en": LINES, "source.txt": LINES}, "Give one source file"),
        ({"a": b"PK\x03\x04\0\0"}, "a cannot be unpacked"),
        ({"a": bytes(range(256))}, "a is not plain text"),
    ],
)
def test_faults_are_named(files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@given(st.sampled_from([xml("ab"), sgml("ab"), zipped({"a.txt": LINES})]), st.data())
def test_a_damaged_file_is_read_or_refused_with_a_message(content, data):
    content = content.encode() if isinstance(content, str) else content
    at = data.draw(st.integers(0, len(content)))
    damaged = content[:at] + data.draw(st.binary(max_size=4)) + content[at + 2 :]
    with contextlib.suppress(InputError):
        (contents,) = read({"file": damaged})
        assert "\\u0000" not in json.dumps(dataclasses.asdict(contents.texts))
