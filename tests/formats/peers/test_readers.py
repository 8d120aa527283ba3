import contextlib
import json
import random
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from annotation.errors import InputError
from annotation.formats.peers import read_peers
from annotation.formats.records import Contents, Hints, Rating
from tests.formats.peers.peer_files import read, upload

APPRAISE = (
    'u1,A,1,TGT,eng,deu,60,d1,False,"[{""start_i"":0,""end_i"":2,""severity"":""minor""}]",'
    "10.5,20.25\n"
    "u1,Bö,1,BAD,eng,deu,5,d1#bad,False,[],21.5,30.25\n"
)
RANKING = (
    "srclang,trglang,srcIndex,segmentId,judgeId,"
    "system1Id,system1rank,system2Id,system2rank,rankingID\n"
    "eng,deu,1,1,j,A,1,Bö+C,2,7\neng,deu,1,1,j,D,3,A,1,7\n"
)
MQM = (
    "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
    'A\td\t1\t1\tr\t"No," she said.\t<v>Nö</v>, sagte sie.\tnon-translation\tMAJOR\n'
    'B\td\t1\t1\tr\t"No," she said.\tNein.\tno-error\tno-error\n'
)
RESULTS = (
    '<appraise-results><ranking-result source-language="eng" target-language="deu">'
    '<ranking-item id="1" user="u" duration="00:01:02.5"><translation system="Big One" rank="2"/>'
    '<translation system="Small One" rank="1"/></ranking-item></ranking-result></appraise-results>'
)
TASKS = (
    '<set id="s" source-language="eng" target-language="deu">'
    '<seg id="1" doc-id="d"><source>s</source>'
    '<translation system="A">a</translation><translation system="B">b</translation></seg></set>'
)
MARK = {"start_i": 3, "end_i": 6, "severity": "minor", "category": None}
ITEM = {"src": "Dog", "tgt": {"A": "😀 Hund", "B": "Katze"}, "item_id": "1"}
PEARMUT = {
    "campaign_id": "demo",
    "info": {"assignment": "task-based", "protocol": "ESA", "users": ["ann", "bo"]},
    "data_welcome": [
        [
            ITEM
            | {
                "item_id": "w",
                "instructions": "<b>Try</b> &amp; see",
                "validation": {"A": {"score": [1, 9]}},
            }
        ]
    ],
    "data": [
        [[ITEM | {"error_spans": {"A": [MARK]}}, {"src": "x", "tgt": {"B": "y", "A": "z"}}]],
        [[ITEM]],
    ],
}
BATCHES = [
    {
        "task": {
            "batchNo": 1,
            "requiredAnnotations": 2,
            "sourceLanguage": "eng",
            "targetLanguage": "deu",
        },
        "items": [
            {
                "itemID": 4,
                "itemType": "TGT",
                "sourceText": "s",
                "targetID": "B+A",
                "targetText": "t",
            }
        ],
    }
]


def logged(score, user="ann", time=100, marks=()):
    answers = {
        "A": {"score": score, "error_spans": list(marks)},
        "B": {"score": 1, "error_spans": []},
    }
    actions = [{"time": time - 9, "action": "load"}, {"time": time, "action": "submit"}]
    return {
        "annotation": [answers],
        "actions": actions,
        "item": [ITEM],
        "user_id": user,
        "item_i": 0,
    }


def summary(contents):
    return contents.languages, [replace(judged, row=0) for judged in contents.judgements]


@pytest.mark.parametrize(
    ("rows", "systems", "answers"),
    [
        (["u,A,1,TGT,eng,deu,83,1.5,2.5"], [("A",)], {"da": [83]}),
        (
            ["u,A,1,TGT,eng,deu,83,1.5,2.5,1,77", "u,B,1,TGT,eng,deu,83,1.5,2.5,1,77"],
            [("A", "B")],
            {"da": [83]},
        ),
        (["u,A,1,TGT,eng,deu,83,d,False,1.5,2.5,1,77"], [("A",)], {"da": [83]}),
        (["u,news,http://x,A+B,1,TGT,eng,deu,83,None,1.5,2.5"], [("A", "B")], {"da": [83]}),
        (
            ["u,A,1,TGT,eng,deu,50,None,None,1.5,2.5", "u,B,1,TGT,eng,deu,50,None,None,1.5,2.5"],
            [("A",), ("B",)],
            {"da": [50, 50], "preference": [1, 1]},
        ),
        (
            ["u,A,1,TGT,eng,deu,40,d,False,1.5,2.5", "u,B,1,TGT,eng,deu,50,d,False,1.5,2.5"],
            [("A",), ("B",)],
            {"da": [40, 50], "preference": [2, 1]},
        ),
        (
            [
                f"u,{name},1,TGT,eng,deu,50,d,False,1.5,2.5,1,77,{side}"
                for name, side in ("C1", "A0", "B0")
            ],
            [("A", "B"), ("C",)],
            {"da": [50, 50], "preference": [1, 1]},
        ),
        (["u,A,1,TGT,eng,deu,0,d,False,[],1.5,2.5,1,77"], [("A",)], {"mqm": [[]]}),
        (
            [
                "score,user,system,itemId,itemType,srcLang,trgLang,timeStart,timeEnd",
                "83,u,A,1,TGT,eng,deu,1.5,2.5",
            ],
            [("A",)],
            {"da": [83]},
        ),
    ],
)
def test_appraise_layouts(rows, systems, answers):
    (judged,) = read("\r\n".join(rows)).judgements
    assert ([entry.systems for entry in judged.entries], judged.answers) == (systems, answers)
    assert (judged.seconds, judged.ended_at) == (1, 2.5)


def test_a_damaged_documents_score_does_not_replace_the_real_one():
    rows = [
        "0,TGT,eng,deu,90,d,False,1,2",
        "1,TGT,eng,deu,90,d,True,2,3",
        "0,BAD,eng,deu,9,d,False,3,4",
        "1,TGT,eng,deu,9,d,True,4,5",
    ]
    _, real, _, damaged = read("".join(f"u,A,{row}\n" for row in rows)).judgements
    assert (real.entries[0].purpose, damaged.entries[0].purpose) == ("", "damaged")
    assert real.identity != damaged.identity


def test_a_shared_batch_item_is_named_as_in_its_score_rows():
    (screen,) = read(BATCHES).screens
    (judged,) = read("u,A,4,TGT,eng,deu,5,1,2\nu,B,4,TGT,eng,deu,5,1,2").judgements
    assert (screen.entries[0].origin, screen.wanted) == (judged.entries[0].origin, 2)


def test_five_way_rankings():
    header = ["srclang,trglang,srcIndex,documentId,segmentId,judgeID"]
    header += [f"system{n}Number,system{n}Id" for n in range(1, 6)] + [
        f"system{n}rank" for n in range(1, 6)
    ]
    screen = "English,German,1,-1,1,j,-1,A,-1,B+C,-1,D,-1,PLACEHOLDER,-1,PLACEHOLDER"
    contents = read(f"{','.join(header)}\n{screen},5,1,5,-1,-1\n{screen},-1,-1,-1,-1,-1\n")
    ranked, skipped = contents.judgements
    assert [entry.systems for entry in ranked.entries] == [("A",), ("B", "C"), ("D",)]
    assert (ranked.answers, contents.languages) == ({"preference": [2, 1, 2]}, ("en", "de"))
    assert (skipped.flag, skipped.answers) == ("Skipped", {})


def test_spellings_and_names():
    assert read(RANKING).judgements[0].pairs == [(0, 1), (2, 0)]
    judged, clean = read(MQM).judgements
    ((span,),) = judged.answers["mqm"]
    assert (span["category"], span["severity"], span["text"]) == ("Non-translation!", "major", "Nö")
    assert (clean.entries[0].source, clean.answers) == ('"No," she said.', {"mqm": [[]]})
    (judged,) = read(RESULTS).judgements
    assert (judged.entries[0].systems, judged.seconds) == (("Big One",), 62.5)


def test_several_language_pairs():
    text = APPRAISE + "u2,A,1,TGT,eng,ces,60,d1,False,[],10.5,20.25\n"
    assert [one.annotator for one in read(text, languages=("en", "cs")).judgements] == ["u2"]
    with pytest.raises(InputError, match="en-cs, en-de"):
        read(text)
    with pytest.raises(InputError, match="nothing in en-fr"):
        read(APPRAISE, languages=("en", "fr"))
    files = [
        upload(f"A\t{n}", f"{pair}/ter-refA.sys.score") for n, pair in enumerate(["en-de", "en-cs"])
    ]
    hints = Hints(languages=("en", "cs"), ratings={"TER": Rating(lower_is_better=True)})
    (contents,), _ = read_peers(files, hints)
    assert (contents.scores[0].corpus, contents.scores[0].higher_is_better) == (1, False)


def test_pearmut_campaign():
    contents = read(PEARMUT)
    welcome, document, _, single = contents.screens
    assert ([screen.block for screen in contents.screens], contents.annotators) == (
        [0, 0, 1, 1],
        ["ann", "bo"],
    )
    assert (welcome.note, welcome.entries[0].purpose) == ("Try & see", "tutorial")
    assert [entry.text for entry in document.entries] == ["😀 Hund", "Katze", "z", "y"]
    assert document.suggestions[0][0]["text"] == "Hund"
    assert (contents.protocol.unit, contents.protocol.outputs) == ("document", 2)
    assert single.entries[0].origin == read(logged(5)).judgements[0].entries[0].origin


@pytest.mark.parametrize(("assignment", "screens"), [("single-stream", 1), ("dynamic", 2)])
def test_pearmut_shared_work(assignment, screens):
    sliders = [{"name": "Good style", "min": 1, "max": 5, "step": 1}]
    info = {"assignment": assignment, "protocol": "MQM", "users": 3, "sliders": sliders}
    contents = read(PEARMUT | {"info": info, "data": [[ITEM]]})
    assert [(one.block, one.wanted) for one in contents.screens] == [(0, 3)] * screens + [
        (1, 1)
    ] * screens
    assert [question.name for question in contents.protocol.questions] == ["mqm", "good_style"]


def test_a_campaign_as_pearmut_gives_it_back():
    info = PEARMUT["info"] | {"users": 2}
    by_user = dict(zip(["ann", "bo"], PEARMUT["data"], strict=True))
    assert read([PEARMUT | {"info": info, "data": by_user, "token": "secret"}]) == read(PEARMUT)


def test_pearmuts_own_categories_and_severities_are_named_as_in_its_log():
    own = {"protocol": "MQM", "mqm_categories": {"Odd": []}, "mqm_severities": ["Small", "Major"]}
    contents = read(PEARMUT | {"info": PEARMUT["info"] | own})
    marking = contents.protocol.spans
    log = read(logged(5, marks=[MARK | {"category": "Odd/Odd", "severity": "small"}]))
    (span,), _ = log.judgements[0].answers["mqm"]
    assert [span["category"]] == list(marking.typology.paths) == ["Odd"]
    assert [one.name for one in marking.severities] == [span["severity"], "major"]
    assert "weigh nothing until you give them weights: small." in contents.notes[0]


def test_pearmuts_typed_categories_and_no_severities():
    free = {"protocol": "MQM", "mqm_categories": "input", "mqm_severities": []}
    contents = read(PEARMUT | {"info": PEARMUT["info"] | free})
    assert "Accuracy/Omission" in contents.protocol.spans.typology.paths
    categories, severities = contents.notes
    assert "MQM Core" in categories
    assert "minor or major" in severities


@pytest.mark.parametrize(
    ("category", "its"),
    [
        ("Linguistic conventions/Punctuation", "typographical"),
        ("Locale convention/Date format", "locale-violation"),
    ],
)
def test_a_pearmut_log_alone_knows_its_categories(category, its):
    _, marking = read(logged(5, marks=[MARK | {"category": category}])).criteria
    assert marking.typology.standard_types(category, "minor")["its"] == its


def test_pearmut_log_and_download():
    marks = [MARK, MARK | {"start_i": 7, "end_i": 7}]
    lines = [logged(10), logged(20, time=200, marks=marks), logged(30, "bo")]
    lines += [
        {"user_id": "bo", "annotation": "__RESET__"},
        logged(40, "cy") | {"annotation": [None]},
    ]
    contents = read("\n".join(map(json.dumps, lines)))
    assert [judged.superseded for judged in contents.judgements] == [True, False, True, False]
    edited, skipped = contents.judgements[1::2]
    assert (edited.answers["esa"], edited.seconds, skipped.flag) == ([20, 1], 9, "Skipped")
    assert [(s["side"], s["text"]) for s in edited.answers["esa_spans"][0]] == [
        ("output", "Hund"),
        ("missing", ""),
    ]
    assert summary(read({"demo": lines})) == summary(contents)
    assert read(logged(10)).judgements[0].answers == {"da": [10, 1]}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "My results\n\n" + text.replace("\n", "\n\n"),
        lambda text: text.replace("system", "SYSTEM").replace("False", "FALSE"),
    ],
)
@pytest.mark.parametrize("text", [APPRAISE, RANKING, MQM], ids=["appraise", "ranking", "mqm"])
def test_files_as_people_save_them(text, save):
    assert summary(read(save(text))) == summary(read(text))


def test_files_as_spreadsheets_save_them():
    assert summary(read("u;A;1,0;TGT;eng;deu;83;1,5;2,5;;\n;;;;;;;;;;\n")) == summary(
        read("u,A,1,TGT,eng,deu,83,1.5,2.5")
    )
    assert summary(read(MQM.replace('"No," she said.', '"""No,"" she said."'))) == summary(
        read(MQM)
    )
    assert [one.corpus for one in read("A;0,5\nB;1,25\n", "comet.csv").scores] == [0.5, 1.25]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Chapter 1\nPage 2\n",
        '[Applause]\nThe <set> of "items": none\n',
        "system,item,annotator,score\nA,1,u,0.5\n",
        "system\tscore\nA\t0.5\nB\t0.7\n",
        '{"src": "a", "tgt": "b", "data": 1}',
        '<dataset><doc id="1"><src lang="en"/></doc></dataset>',
    ],
)
def test_other_files_are_left_alone(content):
    file = upload(content)
    assert read_peers([file], Hints()) == ([], [file])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (APPRAISE.replace(",5,", ",500,"), "row 2: the score 500 is outside"),
        (APPRAISE.replace(",60,", ",x,"), "row 1: the score is not a number"),
        (APPRAISE.replace("[],", "[,"), "row 2: its JSON is damaged"),
        (RANKING.replace("A,1,7", "A,2,7"), "row 3: A has two different ranks"),
        (RANKING.replace("1,1,j,D", "n/a,1,j,D"), "row 3: srcIndex is not a line number"),
        (
            MQM.replace("severity", "severity\tcomment").replace(
                "Nein.\tno-error", "Ne\tin.\tOther"
            ),
            "row 3: its severity is one column too far",
        ),
        (MQM.replace("\tNein.", ""), "row 3: it has 8 columns"),
        (MQM.replace("B\t", "B" * 201 + "\t"), "row 3: the system needs 1 to 200"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + RESULTS, "entities"),
        ("<appraise-results>" + "<a>" * 99, "nested"),
        (json.dumps(BATCHES).replace('"t"', '"\\u0000"'), "batch 1, item 1: .*U\\+0000"),
        (json.dumps(BATCHES).replace('"t"', "[" * 10**5), "nested"),
        ({"TASKS_TO_ANNOTATORS": [["eng", "deu", "uniform", 1, 1]]}, "with its batches"),
        ({"one": [logged(1)], "two": [logged(1)]}, "one campaign"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(content, message):
    with pytest.raises(InputError, match=f"^file.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "sample",
    [APPRAISE, RANKING, MQM, RESULTS, TASKS, "A\t1.5\nA\tNone\nB\t2.5\nB\t1.5\n"]
    + [json.dumps(given) for given in (PEARMUT, BATCHES, logged(5, marks=[MARK]))],
    ids=lambda sample: sample[:12],
)
def test_damage_gives_a_result_that_can_be_stored_or_a_message(sample):
    chance = random.Random(1)
    junk = [
        "",
        '"',
        ",",
        "\t",
        "\n",
        "\0",
        "\\u0000",
        "\\ud800",
        "-",
        "1e999",
        "9" * 30,
        "[]",
        "{}",
        "null",
        "²",
        "<",
    ]
    stored = TypeAdapter(list[Contents])
    for _ in range(150):
        at = chance.randrange(len(sample))
        damaged = sample[:at] + chance.choice(junk) + sample[at + chance.choice([0, 1, 3, 9]) :]
        with contextlib.suppress(InputError):
            found, _ = read_peers([upload(damaged)], Hints())
            assert b"\\u0000" not in stored.dump_json(found).replace(b"\\\\", b"")
