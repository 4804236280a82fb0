"""Keeping a club's ratings equal to a rebuild from scratch, at the cost of only what has changed.

A result pays nothing: a sweep finds the tournaments whose version has moved. `reading` copies their changed matches,
and notes the earliest time that they touch. `replaying` takes the ratings back to that time, and plays on from there.
A new result, a correction and a whole rebuild differ only in how far back that is.
"""

from .book import read_again
from .updating import update_for_a_step, update_ratings, wake_ratings

__all__ = ["read_again", "update_for_a_step", "update_ratings", "wake_ratings"]
