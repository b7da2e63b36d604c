"""Raters' names, and the secrets of their personal links."""

import hashlib
import secrets
import unicodedata

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.review.tables import Invitation

LONGEST_NAME = 60


def rater_name(written: str) -> str:
    """In lower case, so that "Ann" and "ann" do not count as two people."""
    name = " ".join(unicodedata.normalize("NFKC", written).lower().split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"a rater's name must have 1 to {LONGEST_NAME} printable characters")
    return name


def invite(session: Session, rater: str, *, engineer: bool = False) -> str:
    """A new secret, which ends the rater's earlier one. Only its digest is stored."""
    secret = secrets.token_urlsafe(24)
    session.merge(Invitation(rater=rater, secret_digest=_digest(secret), engineer=engineer))
    return secret


def find_invitation(session: Session, secret: str) -> Invitation | None:
    return session.scalar(select(Invitation).where(Invitation.secret_digest == _digest(secret)))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
