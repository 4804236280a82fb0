"""Turning what happens at tables and in tournaments into a club's webhook events."""

from .telling import tell_of_discarded, tell_of_sheet, watching

__all__ = ["tell_of_discarded", "tell_of_sheet", "watching"]
