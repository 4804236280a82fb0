"""The SQL that runs for every round and every poll. Building it costs more than running it, so it is built once."""

from .reading import Prepared
from .statement import MOST_LISTED
from .writing import delete, insert, update, write_back

__all__ = ["MOST_LISTED", "Prepared", "delete", "insert", "update", "write_back"]
