"""Telling a club's own programs what happens, to the Standard Webhooks spec."""
