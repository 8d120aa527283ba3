"""Whatever people type stays text, or is refused plainly."""

import csv
import io
import json
import re
import uuid
import zipfile
from dataclasses import replace
from itertools import product
from urllib.parse import urljoin

import pytest
from defusedxml import ElementTree
from django.core import mail
from django.test import Client
from lxml import html

from annotation.actions import scoring
from annotation.actions.members import accounts, mailing, people
from annotation.actions.running import sharing
from annotation.formats.peers import WRITERS
from annotation.reports.exports.downloads import export_formats
from annotation.reports.files import PICTURE_TYPES, REPORT_FORMATS
from tests.building import OUTBOX, make_campaign, numbered_texts
from tests.guards.walking import DEEPLY, Study, routes, signed_in, tried

pytestmark = pytest.mark.django_db

AWKWARD = "=1\"' odd=1></script><odd>\\odd{%&$_ "
TYPED = [f"{AWKWARD}\r\nOdd: 1\u2028\x1b😀"]
SENT = [*TYPED, "a\0", "\ud800"]
# For fields that start empty, so that their form gets past its own checks.
USABLE = {"username": "newcomer", "password1": "a long phrase", "password2": "a long phrase"}
USABLE |= {"q0": "an answer"}
if DEEPLY:
    TYPED += ["9" * 25, "", "-1", "nan", "1e999", "²", "x" * 3000, "../{0}%s"]
    SENT += [10**25, -1, 0, 1e308, None, "", [[]], {"a": {}}, "x" * 3000]


@pytest.fixture(scope="module")
def study(kept):
    return Study(text=AWKWARD).with_report()


@pytest.fixture
def everyone(study):
    """The administrator, who has also opened an annotator's link."""
    client = signed_in(accounts.first_organiser())
    client.get(study.annotators[0].member.link)
    client.raise_request_exception = False
    return client


def faults(response):
    """The ways in which the awkward text has become more than text."""
    body, kind = response.body, response.get("Content-Type", "")
    if response.status_code >= 500:
        yield repr(response.exc_info and response.exc_info[1])
    elif any(re.search(r"[<\r\n]|\\odd", value) for value in response.headers.values()):
        yield "in a header"
    elif "html" in kind and body:
        yield from (["markup"] if html.fromstring(body).xpath("//odd | //*[@odd]") else [])
    elif "svg" in kind:
        tree = ElementTree.fromstring(body)
        yield from ("markup" for one in tree.iter() if "odd" in one.tag or "odd" in one.attrib)
    elif "csv" in kind:
        rows = csv.reader(io.StringIO(body.decode("utf-8-sig")))
        yield from {"formula" for row in rows for cell in row if cell.startswith("=")}
    elif "spreadsheet" in kind:
        book = zipfile.ZipFile(io.BytesIO(body))
        yield from ("formula" for name in book.namelist() if b"<f>" in book.read(name))
    elif "x-tex" in kind:
        yield from ["command"] * bool(re.search(rb"(?m)^[^%]*\\odd", body))
    elif "markdown" in kind:
        yield from ["markup"] * bool(re.search(rb"(?<!\\)<odd", body))


def test_stored_text_stays_text_in_every_page_and_file(study, everyone):
    root = "/campaigns/study"
    addresses = [*map(study.address, routes())]
    addresses += [f"{root}/report.{one}" for one in REPORT_FORMATS if one not in PICTURE_TYPES]
    addresses += [f"{root}/download/?names&format={one}" for one in export_formats(WRITERS)]
    addresses += [f"{root}/pay/?rate=1&per=item&format=xlsx", f"{root}/disagreements/?done"]
    addresses += re.findall(r'href="([^"]*report\.svg[^"]*)"', everyone.get(f"{root}/report/").text)
    answers = {one: tried(everyone, "GET", one.replace("&amp;", "&")) for one in addresses}
    answers["join"] = tried(Client(), "GET", study.recruitment.link)
    kinds = " ".join(one["Content-Type"] for one in answers.values() if b"odd" in one.body)
    assert all(kind in kinds for kind in ("html", "svg", "csv", "x-tex", "markdown"))
    assert {address: found for address, one in answers.items() if (found := [*faults(one)])} == {}


def test_a_name_stays_out_of_a_mails_headers(study, settings):
    settings.MAILERS = OUTBOX
    mailing.send_links(study.campaign)
    [message] = mail.outbox
    assert "odd" not in str(message.message().items())
    assert message.message().get_content_type() == "text/plain"


def forms(client, addresses):
    """Each form on these pages, as (method, address, its values, the fields to type in)."""
    found = {}
    for address in addresses:
        page = tried(client, "GET", address)
        if page.status_code == 200 and "html" in page["Content-Type"]:
            for form in html.fromstring(page.body).xpath("//form[not(@method='dialog')]"):
                names = [one.name for one in form.inputs if one.name]
                names += form.xpath(".//button/@name")
                names = tuple(sorted(set(names) - {"csrfmiddlewaretoken"}))
                target = urljoin(address, form.get("action", "")).partition("?")[0]
                key = form.method, re.sub(r"\d+", "", target), names
                values = dict(form.form_values()) | {
                    name: USABLE[name] for name in names if name in USABLE
                }
                found.setdefault(key, (form.method, target, values, names))
    return found.values()


def fill_in_awkwardly(client, addresses):
    """Type in each field in turn. Returns the (address, field) pairs that were tried."""
    failures, fields = {}, set()
    for method, address, values, names in forms(client, addresses):
        for name, text in product(names, TYPED):
            response = tried(client, method, address, data=values | {name: text}, follow=True)
            fields.add((address, name))
            if found := [*faults(response)]:
                failures[address, name, text[:30]] = found
    assert not failures, "\n".join(map(str, failures.items()))
    return fields


def test_every_field_of_every_form_takes_awkward_text(study, everyone):
    pages = [study.address(one) for one in routes() if not one.startswith("/api")]
    fields = fill_in_awkwardly(everyone, pages)
    assert len(fields) > 100
    assert ("/admin/auth/user/add/", "username") in fields


def test_the_forms_that_only_a_newcomer_sees_take_awkward_text(study, settings):
    settings.MAILERS = OUTBOX
    sharing.change_sharing(study.campaign, judgements_per_item=3)  # so that there is work to join
    join, sign_up = study.address("/join/<key>"), study.address("/invitation/<key>")
    stranger = Client(raise_request_exception=False)
    fields = fill_in_awkwardly(stranger, [join, sign_up, "/sign-in/", "/password/"])
    assert {(join, "q0"), (sign_up, "username"), ("/password/", "email")} <= fields

    [invited] = people.invite(study.campaign, "annotator", [""])
    stranger.get(invited.link)
    welcome = "/annotate/study/welcome/"
    assert (welcome, "q0") in fill_in_awkwardly(stranger, [welcome])


def test_a_name_is_not_taken_for_a_method_of_the_table_that_holds_it():
    """A template reads `scores.items` as the score of a system called items, if there is one."""
    outputs = {name: ["", f"{name} words"] for name in ("items", "keys", "values")}
    campaign = make_campaign(texts=replace(numbered_texts(2), outputs=outputs), name="methods")
    scoring.score_dataset(campaign.dataset, ["bleu"], lambda share: None)
    client = signed_in(accounts.first_organiser())
    for page, rows in [("metrics/", 2), ("metrics/bleu/", 1), ("families/", 1), ("texts/", 2)]:
        headings = html.fromstring(client.get(f"/campaigns/methods/{page}").text).xpath("//th")
        assert [one.text_content() for one in headings].count("keys") == rows, page


def variations(value, odd):
    """A JSON value with `odd` in place of each part, and of each key, in turn."""
    yield odd
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: one} for one in variations(part, odd))
        if isinstance(odd, str) and value:
            yield value | {odd: part}
    elif isinstance(value, list) and value:
        others = range(len(value)) if len(value) < 4 else [0]
        for at in others:
            yield from ([*value[:at], one, *value[at + 1 :]] for one in variations(value[at], odd))


def test_every_part_of_a_json_body_takes_awkward_text(study, everyone):
    """These bodies are free in the schema, so Schemathesis seldom gets far into them."""
    api, annotator = "/api/v1/campaigns/study", study.annotators[0]
    task = annotator.tasks()[0]
    protocol = everyone.get(f"{api}/protocol/").json()
    answers = study.answers(task, 3, "words")
    submission = {"task": task["id"], "key": str(uuid.uuid4()), "answers": answers, "comment": ""}
    final = everyone.get(f"{api}/disagreements/{study.task}/").json()["judgements"][0]["answers"]
    item = {"use": "gold", "source": "a", "outputs": [task["outputs"][0]["text"]]}
    failures = {}
    for client, method, address, body in [
        (annotator.client, "POST", f"{api}/judgements/", submission),
        (everyone, "PUT", f"{api}/disagreements/{study.task}/", {"answers": final, "note": ""}),
        (everyone, "POST", f"{api}/gold/", item | {"answers": answers, "hint": "", "language": ""}),
        (everyone, "PATCH", f"{api}/join-link/", {"codes": {"done": "a"}, "return_address": ""}),
        (everyone, "POST", "/campaigns/study-draft/protocol/save/", protocol),
    ]:
        client.raise_request_exception = False
        changed = (one for odd in SENT for one in variations(body, odd))
        for at, one in enumerate(map(json.dumps, [body, *changed])):
            response = tried(client, method, address, data=one, content_type="application/json")
            is_text = "\\u0000" not in one and "\\ud800" not in one
            assert at or response.status_code < 300, response.text
            if (found := [*faults(response)]) or not (is_text or response.status_code == 400):
                failures[address, *found] = one
    assert not failures, "\n".join(map(str, failures.items()))


def test_what_is_not_text_is_refused_on_every_route(study, everyone):
    for route in routes():
        address = study.address(route).partition("?")[0]
        assert everyone.get(address, {"name": "\0"}).status_code == 400
    for content_type, body in [("", "name=%00"), ("; charset=utf-8", "%00=1")]:
        form = f"application/x-www-form-urlencoded{content_type}"
        assert "U+0000" in everyone.post("/campaigns/study/group/", body, form).text
    assert "U+0000" in Client().get("/password/MQ/%00/").text
    assert "U+0000" in everyone.get("/api/v1/campaigns/study/metrics/%00/").json()["detail"]
