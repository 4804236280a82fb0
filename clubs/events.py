"""How a club speaks to the apps above it."""

from django.dispatch import Signal

players_relabelled = Signal()
"""Sent with `players`, inside the transaction that renamed them, hid them or showed them again."""
