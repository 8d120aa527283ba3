"""Accounts, roles and links: who takes part, and how they get in."""
