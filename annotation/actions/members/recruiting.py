"""The organiser's side of bringing people in: the join link, consent and the questionnaire."""

import re
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.forms.models import model_to_dict

from annotation.actions import audit
from annotation.actions.members import keys
from annotation.actions.work import admission, places
from annotation.errors import ConflictError, InputError
from annotation.models import (
    Campaign,
    Ending,
    Member,
    Participant,
    Platform,
    Recruitment,
    State,
    Step,
)
from annotation.protocols.checks import FAIR_TESTS, tests_among
from annotation.protocols.design import MOST_ANNOTATORS

PROLIFIC = {
    "id_parameter": "PROLIFIC_PID",
    "secret_parameter": "SESSION_ID",
    "return_address": "https://app.prolific.com/submissions/complete?cc={code}",
}
MOST_SCREENS, MOST_QUESTIONS = 100_000, 20


def recruitment_of(campaign: Campaign) -> Recruitment:
    return Recruitment.objects.filter(campaign=campaign).first() or Recruitment(campaign=campaign)


@transaction.atomic
def set_join_link(campaign: Campaign, changes: Mapping[str, Any]) -> Recruitment:
    """Change some settings, and make the link if there is none. A missing code is made up."""
    if places.lock_campaign(campaign.pk).state == State.DRAFT:
        raise ConflictError("Start the campaign before making a join link.")
    recruitment = recruitment_of(campaign)
    recruitment.open |= recruitment.key is None
    recruitment.key = recruitment.key or keys.new_key()
    given = changes.get("codes", {})
    if unknown := set(given) - set(Ending.values):
        raise InputError(f"“{min(unknown)}” is not one of: {', '.join(Ending.values)}.")
    codes = {one: (recruitment.codes | given).get(one) or _new_code() for one in Ending.values}
    preset = {Platform.PROLIFIC: PROLIFIC, Platform.NONE: dict.fromkeys(PROLIFIC, "")}
    fixed = preset.get(changes.get("platform", recruitment.platform), {})
    for name, value in {**changes, **fixed, "codes": codes}.items():
        setattr(recruitment, name, value)
    _check(recruitment)
    recruitment.save()
    audit.record(
        campaign,
        f"Set the join link: {'open' if recruitment.open else 'closed'},"
        f" {recruitment.most_people} people, {recruitment.screens_each} screens each",
    )
    return recruitment


@transaction.atomic
def renew_join_link(campaign: Campaign) -> Recruitment:
    if not Recruitment.objects.filter(campaign=campaign, key__isnull=False).update(
        key=keys.new_key()
    ):
        raise ConflictError("There is no join link yet.")
    audit.record(campaign, "Renewed the join link")
    return recruitment_of(campaign)


@transaction.atomic
def set_welcome(
    campaign: Campaign, consent: str, questions: Sequence[Mapping[str, Any]]
) -> Recruitment:
    """Whoever has consented or answered is not asked again."""
    texts = {one["text"] for one in questions}
    if len(questions) > MOST_QUESTIONS or len(texts) < len(questions) or "" in texts:
        raise InputError(f"Ask up to {MOST_QUESTIONS} questions, each with a text of its own.")
    admission.require(campaign, Step.CONSENT, bool(consent))
    admission.require(campaign, Step.QUESTIONNAIRE, bool(questions))
    recruitment = recruitment_of(campaign)
    recruitment.consent = consent
    recruitment.questions = [
        {"text": one["text"], "choices": one.get("choices", [])} for one in questions
    ]
    recruitment.save()
    audit.record(campaign, "Set the consent page and the questionnaire")
    return recruitment


def copy_recruitment(original: Campaign, copy: Campaign) -> None:
    recruitment = recruitment_of(original)
    left_out = ["id", "campaign", *Recruitment.OF_ONE_STUDY]
    Recruitment.objects.create(campaign=copy, **model_to_dict(recruitment, exclude=left_out))
    if recruitment.consent or recruitment.questions:
        set_welcome(copy, recruitment.consent, recruitment.questions)


def take_back(annotator: Member) -> None:
    """Undo the ending of someone who came by the join link, and give them their screens."""
    ended = Participant.objects.filter(member=annotator, ending=Ending.FAILED)
    if ended.update(ending=""):
        screens = recruitment_of(annotator.campaign).screens_each
        Member.objects.filter(pk=annotator.pk).update(quota=screens)


def checks_warning(recruitment: Recruitment) -> str:
    """The verdict chooses the completion code, so a short job can cost careful people their pay."""
    screens, rate = recruitment.screens_each, recruitment.campaign.check_rate
    tests = tests_among(screens, rate)
    if not rate or tests >= FAIR_TESTS:
        return ""
    return (
        f"{screens} screens with {rate}% of hidden checks test each person about {tests} times."
        f" Under 10 tests nobody can fail, and under {FAIR_TESTS} up to a quarter of careful people"
        " do. Give more screens, or raise the rate under Quality."
    )


def _new_code() -> str:
    return secrets.token_hex(4).upper()


def _check(recruitment: Recruitment) -> None:
    if not 1 <= recruitment.most_people <= MOST_ANNOTATORS:
        raise InputError(f"Let 1 to {MOST_ANNOTATORS:,} people join.")
    if not 1 <= recruitment.screens_each <= MOST_SCREENS:
        raise InputError(f"Give each person 1 to {MOST_SCREENS:,} screens.")
    if recruitment.platform == Platform.OTHER:
        if not re.fullmatch(r"[\w.-]+", recruitment.id_parameter):
            raise InputError("Name the parameter that holds the participant id, such as workerId.")
        if recruitment.secret_parameter == recruitment.id_parameter:
            raise InputError("The participant id cannot also be the secret.")
    if any(recruitment.codes[Ending.DONE] == recruitment.codes[one] for one in Ending.values[1:]):
        raise InputError("The code for done must differ from the others, which need no work.")
    if recruitment.return_address:
        try:
            URLValidator(["http", "https"])(recruitment.way_back(Ending.DONE, "id"))
        except ValidationError:
            raise InputError("The return address must be a whole https:// address.") from None
