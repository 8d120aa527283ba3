"""What is sent, to where, and what becomes of calls that fail."""

import logging
import math
import threading
import time

import numpy as np
import pytest

from metrics.scores import ScoringError, get_metric
from metrics.scores.llm import Endpoint
from tests.judge_server import KEY, JudgeServer, Raw, completion

pytestmark = pytest.mark.usefixtures("judge_server")


def outputs(lines=3, systems=2):
    return {f"sys{s}": [f"output {s} of line {n}" for n in range(lines)] for s in range(systems)}


def score(texts=None, **options):
    texts = texts or outputs()
    sources = [f"source {line}" for line in range(len(texts["sys0"]))]
    return get_metric("llm-da", "de", "en", **options).score(texts, sources=sources)


@pytest.mark.parametrize("unset", ["URL", "MODEL"])
def test_there_is_no_default_endpoint(judge_server, monkeypatch, unset):
    monkeypatch.delenv(f"EVALSITE_JUDGE_{unset}")
    monkeypatch.setenv("OPENAI_BASE_URL", judge_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    with pytest.raises(ScoringError, match="EVALSITE_JUDGE_URL and EVALSITE_JUDGE_MODEL"):
        get_metric("llm-da")


@pytest.mark.parametrize("key", ["", KEY])
def test_other_programs_variables_are_not_used(judge_server, monkeypatch, key):
    monkeypatch.setenv("EVALSITE_JUDGE_KEY", key)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Token: ambient")
    with JudgeServer() as other:
        for name in ("OPENAI_BASE_URL", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        score()
        assert not other.requests
    request = judge_server.requests[0]
    assert "ambient" not in str(request["headers"])
    assert request["headers"]["Authorization"] == (f"Bearer {key}" if key else None)
    assert (request["path"], request["temperature"]) == ("/v1/chat/completions", 0)


def test_a_redirect_is_not_followed(judge_server):
    with JudgeServer() as other:
        judge_server.reply = lambda _: Raw(307, headers={"Location": other.url})
        with pytest.raises(ScoringError, match="HTTP 307"):
            score()
        assert not other.requests


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("URL", "127.0.0.1:8080", "URL must be like"),
        ("URL", "http://127.0.0.1:port", "URL must be like"),
        ("KEY", "two\nlines", "printable"),
        ("CONCURRENCY", "0", "from 1 to"),
        ("TIMEOUT", "soon", "EVALSITE_JUDGE_TIMEOUT must be a number"),
        ("PARAMETERS", "temperature=1", "must be JSON"),
        ("PARAMETERS", '{"stream": true}', "without model"),
    ],
)
def test_bad_settings_are_named(monkeypatch, name, value, message):
    monkeypatch.setenv(f"EVALSITE_JUDGE_{name}", value)
    with pytest.raises(ScoringError, match=message):
        Endpoint.from_environment()


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_is_never_shown(judge_server, caplog, status):
    caplog.set_level(logging.DEBUG)
    judge_server.reply = lambda _: Raw(status, f'{{"error": {{"message": "Bad key {KEY}"}}}}')
    with pytest.raises(ScoringError, match=f"HTTP {status}") as refusal:
        score()
    shown = [refusal.value, Endpoint.from_environment(), get_metric("llm-da").signature(0)]
    assert KEY not in f"{shown} {caplog.text}"


def test_the_size_is_known_before_anything_is_sent(judge_server):
    texts = outputs() | {"copy": outputs()["sys0"]}
    judge, sources = get_metric("llm-da"), ["one", "two", "three"]
    assert str(judge.size(texts, sources=sources)).startswith("6 calls to small at 127.0.0.1")
    assert not judge_server.requests
    judge.score(texts, sources=sources)
    assert len(judge_server.requests) == 6
    assert judge.size(texts, sources=sources).calls == 0


def test_an_oversized_run_is_refused_at_once():
    texts = {str(system): [str(system)] * 1000 for system in range(40)}
    with pytest.raises(ScoringError, match="1,560,000 questions"):
        get_metric("llm-pairwise", show="neither").size(texts)


def test_calls_overlap_up_to_the_limit(judge_server, monkeypatch):
    monkeypatch.setenv("EVALSITE_JUDGE_CONCURRENCY", "3")
    three, room = threading.Barrier(3, timeout=20), threading.Semaphore(3)

    def reply(_):
        if not room.acquire(blocking=False):
            return "too many"
        three.wait()
        time.sleep(0.05)
        room.release()
        return "50"

    judge_server.reply = reply
    assert not score(outputs(6)).notes


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_asked_again_when_it_says(judge_server, status):
    times = []

    def reply(_):
        times.append(time.monotonic())
        return Raw(status, headers={"Retry-After": "0.7"}) if len(times) == 1 else "80"

    judge_server.reply = reply
    assert score(outputs(1, 1)).corpus == {"sys0": 80}
    assert times[1] - times[0] >= 0.7


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda: Raw(429), "HTTP 429"),
        (lambda: Raw(502, "<html>"), "HTTP 502"),
        (lambda: Raw(400, '{"error": {"message": "Too long"}}'), "Too long"),
        (lambda: time.sleep(3) or "50", "in time"),
        (lambda: Raw(200, "<html>"), "not a chat completion"),
        (lambda: Raw(200, '{"choices": []}'), "not a chat completion"),
        (lambda: Raw(200, '{"choices": [{"message": null}]}'), "not a chat completion"),
        (lambda: completion(None), "no reply"),
        (lambda: completion("1", "length"), "cut off"),
        (lambda: "It is rather good.", "not in the form"),
        (lambda: {"score": 101}, "not in the form"),
    ],
)
def test_a_failed_call_is_missing_and_alone_is_repeated(judge_server, monkeypatch, fault, reason):
    monkeypatch.setenv("EVALSITE_JUDGE_TIMEOUT", "2")
    monkeypatch.setenv("EVALSITE_JUDGE_RETRIES", "0")

    def by_line(texts):
        return {"score": [10, 20, 90][int(texts["output"][-1])]}

    failing = "output 1 of line 2"
    judge_server.reply = lambda texts: fault() if texts["output"] == failing else by_line(texts)
    scores = score()
    np.testing.assert_equal(list(scores.segments.values()), [[10, 20, 90], [10, 20, math.nan]])
    assert scores.corpus == {"sys0": 15, "sys1": 15}
    assert scores.notes[0].startswith("1 of 6 calls")
    assert reason in scores.notes[0]
    assert "2 of 3 segments" in scores.notes[1]

    judge_server.reply, judge_server.requests = by_line, []
    scores = score()
    assert (scores.corpus, scores.notes) == ({"sys0": 40, "sys1": 40}, ())
    assert [texts["output"] for texts in judge_server.asked] == [failing]


@pytest.mark.parametrize(("reply", "most"), [(Raw(401), 4), (Raw(404), 4), ("Hello!", 14)])
def test_a_hopeless_run_ends_early(judge_server, reply, most):
    judge_server.reply = lambda _: reply
    with pytest.raises(ScoringError, match="No call to the judge succeeded"):
        score(outputs(100))
    assert len(judge_server.requests) <= most


def test_a_server_that_fails_midway_is_left_alone(judge_server, monkeypatch):
    monkeypatch.setenv("EVALSITE_JUDGE_RETRIES", "0")
    judge_server.reply = lambda _: "70" if len(judge_server.requests) <= 20 else Raw(503)
    scores = score(outputs(100))
    assert scores.corpus == {"sys0": 70, "sys1": 70}
    assert "not sent" in scores.notes[0]
    assert len(judge_server.requests) < 45


def test_many_refused_texts_do_not_end_a_run(judge_server, monkeypatch):
    monkeypatch.setenv("EVALSITE_JUDGE_CONCURRENCY", "1")
    judge_server.reply = lambda _: Raw(400) if 1 < len(judge_server.requests) < 20 else "70"
    assert score(outputs(20, 1)).segments["sys0"][-1] == 70


def test_an_interrupted_run_resumes(judge_server):
    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        get_metric("llm-da", show="neither").score(outputs(20), progress=interrupt)
    size = get_metric("llm-da", show="neither").size(outputs(20))
    assert (size.cached, size.calls) == (5, 35)


@pytest.mark.parametrize(("name", "value"), [("MODEL", "large"), ("PARAMETERS", '{"seed": 1}')])
def test_another_model_has_its_own_replies_and_signature(judge_server, monkeypatch, name, value):
    first = score().signature
    monkeypatch.setenv(f"EVALSITE_JUDGE_{name}", value)
    assert score().signature != first
    assert len(judge_server.requests) == 12
