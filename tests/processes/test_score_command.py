"""`evalsite score` on small files."""

import json

import pytest
import sacrebleu
from typer.testing import CliRunner

from annotation.errors import InputError
from evalsite.cli import app

SOURCE = [f"The committee meets in room {number} on Thursday." for number in range(10)]
REFERENCE = [f"Der Ausschuss tagt am Donnerstag in Raum {number}." for number in range(10)]
POOR = ["", SOURCE[1], "Der Ausschuss tagt und " * 9, *(text.lower() for text in REFERENCE[3:])]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"src": SOURCE, "ref": REFERENCE, "good": REFERENCE, "poor": POOR}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), "utf-8")


def run(arguments):
    command = f"score --lang en-de good.txt poor.txt {arguments}"
    return CliRunner().invoke(app, command, catch_exceptions=False)


def document(arguments):
    return json.loads(run(f"--format json {arguments}").stdout, parse_constant=pytest.fail)


def test_options_intervals_tests_segments_and_flags():
    found = document(
        "--ref ref.txt --source src.txt --option chrf.lowercase=no --option lowercase=yes "
        "--intervals --baseline good.txt --segments"
    )
    bleu = sacrebleu.corpus_bleu(POOR, [REFERENCE], lowercase=True).score
    chrf = sacrebleu.corpus_chrf(POOR, [REFERENCE]).score
    assert found["systems"]["poor"] == pytest.approx({"bleu": bleu, "chrf": chrf})
    low, high = found["intervals"]["poor"]["bleu"]
    assert low < bleu < high
    assert found["tests"]["baseline"] == "good"
    assert found["tests"]["systems"]["poor"]["chrf"]["p_value"] < 0.01
    assert found["segments"]["poor"]["bleu"][3:] == pytest.approx([100] * 7)
    assert found["flags"]["poor"] == {"empty": [1], "untranslated": [2], "runaway": [3]}


def test_the_table_has_the_tests_and_flags_go_beside_it():
    result = run("--ref ref.txt --metrics ter --baseline poor --test bootstrap")
    assert result.stdout.splitlines()[1].startswith("good    0.00 p=0.")
    assert "poor: empty output on line 1" in result.stderr


def test_a_missing_score_is_null_or_an_empty_cell():
    arguments = "--metrics ngram-perplexity --train ref.txt --segments"
    assert document(arguments)["segments"]["poor"]["ngram-perplexity"][0] is None
    assert "poor\t1\t" in run(arguments).stdout.splitlines()


def test_hter_needs_no_reference():
    found = document("--post-edit ref.txt --post-edit poor.txt")
    assert found["systems"] == {"good": {"hter": 0}, "poor": {"hter": 0}}
    swapped = document("--post-edit poor.txt --post-edit ref.txt")["systems"]["poor"]["hter"]
    assert swapped == pytest.approx(sacrebleu.corpus_ter(POOR, [REFERENCE]).score)


def test_the_list_names_options():
    assert "measure=f|precision|recall" in CliRunner().invoke(app, "score --list").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "BLEU needs a reference"),
        ("--ref ref.txt --metrics blue", "Unknown metric 'blue'"),
        ("--ref ref.txt --option stem=yes", "not an option of these metrics: bleu.smooth"),
        ("--ref ref.txt --option lowercase", "NAME=VALUE"),
        ("--ref ref.txt --baseline best", "not one of: good, poor"),
        ("--ref ref.txt --test bootstrap", "--baseline"),
        ("--ref ref.txt --train ref.txt", "None of these metrics is trained"),
        ("--metrics ibm1 --source src.txt --train ref.txt", "--train-source"),
        ("--metrics hter", "--post-edit"),
        ("--post-edit ref.txt", "one --post-edit for each system"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run(arguments)


def test_markup_is_not_scored_as_if_it_were_lines(tmp_path):
    lines = ['<refset setid="t">', *(f"<seg>{text}</seg>" for text in REFERENCE[2:]), "</refset>"]
    (tmp_path / "ref.sgm").write_text("\n".join(lines), "utf-8")
    with pytest.raises(InputError, match=r"ref\.sgm is XML or SGML"):
        run("--ref ref.sgm")
