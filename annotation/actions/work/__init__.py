"""An annotator's way through a campaign, and the bookkeeping of who holds which task."""
