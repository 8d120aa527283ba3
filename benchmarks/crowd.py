"""Run a simulated crowd of 50 through the API, and count whom the default checks flag.

python -m benchmarks.crowd adequacy-fluency|pairwise|mqm [SEED]

Everyone gets 100 screens. Then those who failed are excluded, and the rest finish the work.
"""

import os
import sys
import tempfile
from collections import Counter

KINDS = ["careful", "random", "careful", "constant"] * 11 + ["careful"] + ["vanishing"] * 5
SCREENS, SYSTEMS, JUDGEMENTS_PER_ITEM = 100, 4, 2


def run(protocol: str, seed: int) -> None:
    from annotation.actions import assessing
    from annotation.actions.running import excluding, sharing
    from annotation.models import Assessment
    from annotation.reports.desk.progress import progress
    from annotation.reports.document import build_report
    from tests.building import make_campaign
    from tests.crowd import hire, made_up_texts, work_in_turns

    texts = made_up_texts(900 if protocol == "pairwise" else 460, SYSTEMS, seed)
    choices = {"annotators": len(KINDS), "judgements_per_item": JUDGEMENTS_PER_ITEM}
    campaign = make_campaign(protocol, texts, checks=True, **choices)
    workers = hire(sharing.change_sharing(campaign, quota=SCREENS), KINDS, texts, seed)
    work_in_turns(workers)

    verdicts = {one["name"]: one["checks"] for one in build_report(campaign)["annotators"]}
    assessing.catch_up(campaign)
    assessed = Assessment.objects.in_bulk()
    print(f"{protocol}, with {campaign.check_rate}% checks")
    for kind in dict.fromkeys(KINDS):
        members = [worker.member for worker in workers if worker.kind == kind]
        outcomes = Counter(verdicts[one.name] for one in members)
        signals = Counter(name for one in members for name in assessed[one.pk].signals)
        hits = sum(assessed[one.pk].hits for one in members)
        tests = sum(assessed[one.pk].checks for one in members)
        print(f"  {len(members)} {kind}: {dict(outcomes)}, {hits}/{tests} hits, {dict(signals)}")

    for name in (name for name, verdict in verdicts.items() if verdict == "failed"):
        excluding.exclude(campaign, name)
    sharing.change_sharing(campaign, quota=None)
    work_in_turns(workers)
    done = progress(campaign)
    print(f"  {done.scored} of {done.wanted} judgements, {done.leased + done.vacant} places open")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ["EVALSITE_DATA_DIR"] = folder
        from django.test.utils import setup_test_environment

        from evalsite.cli import site

        site.prepare()
        setup_test_environment()
        run(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0)
