"""What any version stored opens whole in this one. Never make a released version's files anew."""

import gzip
import json
import os
import uuid

import pytest
import requests

from annotation.reports.exports.archive import TABLES
from tests.running import Site
from tests.stored.holdings import FOLDER, SECRET_KEY, figures, rows

VERSIONS = sorted(path.parent.name for path in FOLDER.glob("*/sqlite.zip"))
DATABASE = "postgres" if os.environ.get("DATABASE_URL") else "sqlite"


def stored(version, database):
    return json.loads(gzip.decompress((FOLDER / version / f"{database}.json.gz").read_bytes()))


def check_holds(found, expected, where="", tolerance=0):
    """A later version may add keys, and nothing else."""
    if isinstance(expected, list):
        assert len(found) == len(expected), where
        found, expected = dict(enumerate(found)), dict(enumerate(expected))
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where}/{key} is gone"
            check_holds(found[key], value, f"{where}/{key}", tolerance)
    else:
        assert found == pytest.approx(expected, abs=tolerance), where


def check_campaign(site, name, expected):
    check_holds(site.exported(name), expected["judgements"], name)
    report = json.loads(site.run("report", name, "--format", "json"))
    check_holds(figures(report), expected["figures"], name, tolerance=1e-6)


def archived(path):
    """Each table's rows, without the ids, which an import gives anew."""
    ids = {
        (model.__name__, field.name)
        for model in TABLES
        for field in model._meta.concrete_fields
        if field.primary_key or field.is_relation or field.name == "slots"
    }
    tables = {}
    for line in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()[1:-1]):
        if isinstance(line, dict):
            table, columns = line["table"], line["columns"]
            tables[table] = []
        elif isinstance(line, list):
            cells = zip(columns, line, strict=False)  # a file follows its row
            tables[table].append({name: cell for name, cell in cells if (table, name) not in ids})
        else:
            tables[table][-1][columns[-1]] = tables[table][-1].get(columns[-1], "") + line
    return tables


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_database_opens_whole_and_its_work_goes_on(tmp_path, version):
    site, held = Site(tmp_path), stored(version, DATABASE)
    site.environment["EVALSITE_SECRET_KEY"] = SECRET_KEY
    site.run("restore", FOLDER / version / f"{DATABASE}.zip")
    check_holds(rows(site), held["rows"])
    site.sql("DELETE FROM annotation_build")  # so that the figures are worked out afresh
    for name, expected in held["campaigns"].items():
        check_campaign(site, name, expected)

    with site.serving("--no-worker", "--processes", "1"), requests.Session() as session:
        session.trust_env = False
        api = f"{site.url}/api/v1/campaigns"
        session.headers["Authorization"] = f"Token {held['credentials']['token']}"
        for route in ("dashboard", "goal", "gold", "members", "quality", "work"):
            assert session.get(f"{api}/study/{route}/").status_code == 200, route
        session.headers["Authorization"] = f"Link {held['credentials']['link']}"
        task = session.post(f"{api}/listed/claim/").json()["tasks"][0]["id"]
        answer = {
            "task": task,
            "key": str(uuid.uuid4()),
            "answers": {"adequacy": [5], "fluency": [5]},
        }
        assert session.post(f"{api}/listed/judgements/", json=answer).status_code == 200


@pytest.mark.parametrize("version", VERSIONS)
def test_stored_archives_open_whole(tmp_path, version):
    site = Site(tmp_path)
    for name, expected in stored(version, "sqlite")["campaigns"].items():
        archive = FOLDER / version / f"{name}.evalsite.gz"
        site.run("import", name, archive)
        site.run("export", name, "--format", "archive", "--output", name)
        check_holds(archived(tmp_path / name), archived(archive), name)
        for record in expected["judgements"]:
            del record["judgement"], record["task"]  # ids again
        check_campaign(site, name, expected)
