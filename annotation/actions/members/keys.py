"""The random strings in links and tokens."""

import hashlib
import secrets


def new_key() -> str:
    # Hexadecimal, so that no mail or chat program mistakes the end of a link for punctuation.
    return secrets.token_hex(16)


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
