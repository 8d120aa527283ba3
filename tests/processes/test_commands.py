"""The `evalsite` command, run as a user runs it."""

import csv
import io
import json
import resource

import pytest

from evalsite.cli import terminal
from tests.running import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("commands"))
    site.files = site.numbered_files(segments=5, systems=3)
    site.write("ref.txt", [f"output 0 of line {line}" for line in range(1, 6)])
    site.write("short.txt", ["one", "two"])
    return site


def test_a_campaign_from_creation_to_its_report(site):
    create = ["create", "study", "--protocol", "mqm", "--ref", "ref.txt", *site.files]
    assert "15 screens and 18 judgements" in site.run(*create, "--dry-run")
    assert "study" not in site.run("status")

    links = site.run(*create, "--annotators", 3, "mine=sys0.txt").splitlines()
    assert len(set(links)) == 3
    assert all(link.startswith(f"{site.url}/a/") for link in links)
    assert links[0] in site.run("links", "study")
    assert links[0] not in site.run("links", "study", "--renew", "a01")
    assert site.run("pause", "study") == "study is paused: 0 of 18 judgements\n"

    report = json.loads(site.run("report", "study", "--metrics", "chrf"))
    assert list(report["scores"]) == ["sys0", "sys1", "sys2", "mine"]
    assert report["scores"]["mine"] == {"chrf": 100}
    site.run("report", "study", "--output", "report.csv")
    rows = csv.DictReader(io.StringIO((site.folder / "report.csv").read_text()))
    assert {row["statistic"] for row in rows if row["subject"] == "sys1"} == {"bleu", "chrf"}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["short.txt"], "short.txt has 2 lines, but source.txt has 5"),
        (["absent.txt"], "absent.txt: No such file"),
        (["--protocol", "likert"], "“likert” is not one of the presets: adequacy-fluency"),
        (["--lang", "english_to_german"], "not a language code"),
        (["--judgements-per-item", "0"], "Judgements per item"),
        (["--show", "reference"], "none was uploaded"),
    ],
)
def test_bad_input_gets_a_plain_message_and_stores_nothing(site, extra, message):
    result = site.attempt("create", "refused", "--protocol", "pairwise", *site.files, *extra)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert result.stdout == ""
    assert "no campaign called refused" in site.attempt("status", "refused").stderr


def test_score_gives_the_published_values_without_a_database(tmp_path, reference_data):
    data, site = reference_data / "wmt23-en-zh", Site(tmp_path)
    references, systems = data.glob("references/*"), data.glob("system-outputs/*")
    printed = site.run(
        "score", "--lang", "en-zh", "--format", "json", "--ref", *references, *systems
    )
    scores = json.loads(printed)
    published = json.loads((data / "expected.json").read_text())["checks"]["corpus_bleu_chrf"]
    for metric in ("bleu", "chrf"):
        ours = {system: values[metric] for system, values in scores["systems"].items()}
        assert ours == pytest.approx(published["values"][f"{metric}-refA"], abs=1e-9)
    assert "tok:zh" in scores["signatures"]["bleu"]
    assert not (tmp_path / "data").exists()


def test_import_then_start_then_move_by_archive(site, tmp_path):
    site.write("texts.csv", ["id,source,A,B", "s1,one,eins,ein", "s2,two,zwei,zwo"])
    site.write("ratings.csv", ["annotator,id,system,adequacy", "Kim,s1,A,5", "Kim,s1,B,2"])
    assert "2 segments, 2 systems" in site.run("import", "moved", "--lang", "en-de", "texts.csv")
    assert "2 judgements (2 scored)" in site.run(
        "import", "moved", "ratings.csv", "--range", "adequacy=1..5"
    )
    assert len(site.run("create", "moved", "--protocol", "pairwise").split()) == 2
    site.run("export", "moved", "--format", "archive", "--output", tmp_path / "moved.gz")

    elsewhere = Site(tmp_path)
    elsewhere.environment.pop("DATABASE_URL", None)  # so from Postgres, this moves to SQLite
    assert f"{elsewhere.url}/a/" in elsewhere.run("import", "moved", "moved.gz")
    assert elsewhere.run("report", "moved") == site.run("report", "moved")


def test_a_folder_may_hold_more_files_than_a_shell_lets_one_open(tmp_path):
    for number in range(300):
        (tmp_path / f"{number}.png").write_bytes(b"picture")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))  # as on macOS
    try:
        uploads = terminal.uploads([tmp_path], None, None)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert [one.data for one in uploads] == [b"picture"] * 300
