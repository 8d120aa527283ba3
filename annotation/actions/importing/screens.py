"""Opens a campaign with the very screens that another tool's files lay out."""

from django.db.models import Max

from annotation.actions import bulk
from annotation.actions.importing.entries import output_ids, store_entries
from annotation.actions.importing.store import Store
from annotation.actions.members import people
from annotation.actions.running import own_systems, withdrawing
from annotation.actions.setup.protocols import save_protocol
from annotation.actions.work import recounting
from annotation.errors import ConflictError
from annotation.formats.records import Contents
from annotation.models import Campaign, Role, State, Task
from annotation.protocols.protocol import Protocol
from annotation.protocols.revision import check_same_meaning


def add_screens(campaign: Campaign, contents: Contents, protocol: Protocol) -> None:
    # The file may hold any sample of segments, so their neighbours here are not their context.
    protocol = protocol.model_copy(update={"context": 0})
    if campaign.state == State.DRAFT:
        campaign.protocol_version = save_protocol(campaign, protocol).protocol_version
        campaign.state = State.OPEN
    elif campaign.protocol:
        try:
            check_same_meaning(campaign.protocol, protocol)
        except ConflictError:
            raise ConflictError(
                f"{contents.filename} asks other questions than {campaign.name} does."
                " Import it under a new name."
            ) from None
    store = Store(campaign.dataset)
    entries = [entry for screen in contents.screens for entry in screen.entries]
    store_entries(store, [(contents, entries)], may_add_segments=True)
    first_block = campaign.tasks.aggregate(last=Max("block", default=-1))["last"] + 1
    prefills = any(any(screen.suggestions or ()) for screen in contents.screens)
    bulk.insert(
        Task,
        [
            "block",
            "position",
            "slots",
            "columns",
            "wanted",
            "vacancies",
            "suggestions",
            "note",
            "expected",
        ],
        (
            (
                *(first_block + screen.block, position),
                *([output_ids(store, entry) for entry in screen.entries], screen.columns),
                *(screen.wanted, screen.wanted),
                (screen.suggestions or [[]] * len(screen.entries)) if prefills else None,
                *(screen.note, screen.expected),
            )
            for position, screen in enumerate(contents.screens)
        ),
        campaign=campaign,
    )
    shown = {name for entry in entries if not entry.purpose for name in entry.systems}
    campaign.dataset.contestants.filter(name__in=shown).update(has_tasks=True)
    campaign.save()
    needed = max(screen.wanted for screen in contents.screens) - campaign.invited_annotators.count()
    people.invite(campaign, Role.ANNOTATOR, contents.annotators or [""] * needed)
    withdrawn = withdrawing.mark_tasks(campaign) if campaign.dataset.withdrawn else set()
    recounting.recount(campaign, withdrawn.union(own_systems.mark_conflicts(campaign)))
