"""A small made-up file in each format that we read."""

import io
import json
import zipfile

import xlsxwriter


def workbook(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


TEXTS = [
    ("test.src.en", "one\ntwo\nthree\n"),
    ("test.ref.de", "eins\nzwei\ndrei\n"),
    ("test.hyp.A.de", "eins\nzwei\ndrei\n"),
    ("test.hyp.B.de", "ein\n😀 zwo Hund\n\n"),
]


def table(*rows, name="ratings.csv", header="annotator,item,system,quality"):
    return name, "\n".join([header, *rows]) + "\n"


PEARMUT_ITEM = {"src": "The cat.", "tgt": {"A": "😀 Der Katze.", "B": "Die Katze."}, "item_id": "1"}
PEARMUT_SPAN = {"start_i": 3, "end_i": 5, "severity": "major", "category": None}


def pearmut_line(user, score, time):
    answers = {
        "A": {"score": score, "error_spans": [PEARMUT_SPAN]},
        "B": {"score": 99, "error_spans": []},
    }
    actions = [{"time": time - 4, "action": "load"}, {"time": time, "action": "submit"}]
    return {
        "user_id": user,
        "item_i": 0,
        "item": [PEARMUT_ITEM],
        "annotation": [answers],
        "actions": actions,
    }


PEARMUT_LOG = [
    pearmut_line("kim", 10, 1700000010),
    pearmut_line("kim", 60, 1700000020),
    pearmut_line("lee", 20, 1700000030),
    {"user_id": "lee", "item_i": 0, "annotation": "__RESET__"},
]
APPRAISE_ITEM = {
    "itemID": 1,
    "itemType": "TGT",
    "sourceID": "t",
    "sourceText": "The cat.",
    "targetID": "A+B",
    "targetText": "Die Katze.",
}
SAMPLES = {
    "ratings.csv": "annotator,item,system,adequacy\nKim,1,A,4\nKim,1,B,2.5\nLee,2,A,3\n",
    "texts.tsv": "id\tsource\tA\tB\n1\tThe cat sat down.\tDie Katze saß.\tKatze sitzt da.\n2\tYes.\tJa.\tDoch.\n",
    "texts.jsonl": '{"id": 1, "source": "The cat.", "system": "A", "output": "Die Katze."}\n{"id": 1, "source": "The cat.", "system": "B", "output": "Katze."}\n',
    "ratings.xlsx": workbook([["annotator", "item", "system", "score"], ["Kim", 1, "A", 4]]),
    "set.zip": zipped(
        {
            "sources/t.en": "a\nb\n",
            "system-outputs/t.A.de": "c\nd\n",
            "system-outputs/t.B.de": "e\nf\n",
        }
    ),
    "set.xml": '<dataset id="t"><doc id="d"><src lang="en"><p><seg id="1">The cat.</seg></p></src><hyp system="A" lang="de"><p><seg id="1">Die Katze.</seg></p></hyp></doc></dataset>',
    "set.sgm": '<srcset setid="t" srclang="en">\n<doc docid="d">\n<seg id="1">Cats & dogs.</seg>\n</doc>\n</srcset>\n',
    "appraise.csv": 'u1,A,1,TGT,eng,deu,60,d,False,"[{""start_i"":0,""end_i"":2,""severity"":""minor""}]",1700000000.1,1700000020.2\r\n',
    "batches.json": json.dumps(
        [
            {
                "task": {
                    "batchNo": 1,
                    "requiredAnnotations": 1,
                    "sourceLanguage": "eng",
                    "targetLanguage": "deu",
                },
                "items": [APPRAISE_ITEM],
            }
        ]
    ),
    "results.xml": '<appraise-results><ranking-result id="t"><ranking-item id="1" user="u"><translation system="A" rank="2"/><translation system="B" rank="1"/></ranking-item></ranking-result></appraise-results>',
    "task.xml": '<set id="t" source-language="eng" target-language="deu"><seg id="1" doc-id="d"><source>Cat.</source><translation system="A">Katze.</translation><translation system="B">Kater.</translation></seg></set>',
    "mqm.tsv": "A\td\t1\t1\tr1\tThe cat.\t<v>Der</v> Katze.\tFluency/Grammar\tMinor\t{}\nB\td\t1\t1\tr1\tThe cat.\tDie Katze.\tNo-error\tNo-error\t{}\n",
    "five.csv": "srclang,trglang,srcIndex,documentId,segmentId,judgeID,"
    + "".join(f"system{n}Number,system{n}Id," for n in range(1, 6))
    + ",".join(f"system{n}rank" for n in range(1, 6))
    + "\nEnglish,German,3,-1,3,j1,-1,A,-1,B+C,-1,D,-1,E,-1,PLACEHOLDER,2,1,2,4,-1\n",
    "COMET-refA.seg.score": "A\t0.5\nA\tNone\nB\t0.25\nB\t0.75\nrefA\t1.0\nrefA\t1.0\n",
    "log.jsonl": "\n".join(map(json.dumps, PEARMUT_LOG)),
    "pearmut.json": json.dumps(
        {
            "campaign_id": "c",
            "info": {"assignment": "task-based", "protocol": "ESA", "users": ["kim"]},
            "data": [[[PEARMUT_ITEM]]],
        }
    ),
}
