"""How carefully each annotator works: their checks, and other signs."""
