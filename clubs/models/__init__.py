from .changes import Change
from .clubs import Club, Installation, Membership, User
from .jobs import Job
from .keys import Invitation, Link, SignInLink, Token
from .players import Player
from .signed import Signed

__all__ = [
    "Change",
    "Club",
    "Installation",
    "Invitation",
    "Job",
    "Link",
    "Membership",
    "Player",
    "SignInLink",
    "Signed",
    "Token",
    "User",
]
