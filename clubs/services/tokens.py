import secrets

from django.utils import timezone
from django.utils.translation import gettext_noop

from clubs.models import Club, Token
from clubs.models.keys import digest_of
from clubs.text import clean_text

from .history import note


def create_token(club: Club, name: str) -> str:
    """Make a token and give its secret, which can't be shown again."""
    secret = f"tranca_{secrets.token_urlsafe(32)}"
    club.tokens.create(name=clean_text(name), digest=digest_of(secret))
    note(club.pk, gettext_noop("Made the API token %(name)s"), name=clean_text(name))
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("club").filter(digest=digest_of(secret), revoked_at=None).first()


def revoke_token(token: Token) -> None:
    Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
    note(token.club_id, gettext_noop("Revoked the API token %(name)s"), name=token.name)
