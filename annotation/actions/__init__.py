"""One function for each thing that people do. Pages, the API and the commands all call these.

Start at `setup/campaigns.py`, which lays the work out, and at `work/claiming.py` and
`work/judging.py`, which hand it out and store the answers.
"""
