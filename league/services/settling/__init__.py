"""Working fixtures out from what they rest on: their sources, their matches and the desk's decisions.

Every change to a tournament ends here, whether it is a result, a correction, a forfeit or a withdrawal. Nothing is
stepped forward or undone: each fixture is judged afresh, so the order in which things happened never matters.
"""

from .settle import PlayedAlready, rebuild, settle

__all__ = ["PlayedAlready", "rebuild", "settle"]
