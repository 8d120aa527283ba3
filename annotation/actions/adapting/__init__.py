"""Adaptive mode: the blocks ahead show only what the goal needs."""
