"""Judgements and people as files."""
