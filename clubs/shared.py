"""Working something out once for everybody who asks for it."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

Value = TypeVar("Value")

CROWD = 20
"""So many asking for one thing within a second."""
HELD_FOR = 1.0
"""The seconds for which a crowd is given a copy without anybody checking it."""
NEVER_OLDER = 1.8
"""While one of them is checking it, the rest get the copy until it is this old, and then wait."""


@dataclass
class _Kept(Generic[Value]):
    value: Value | None = None
    checked_at: float = float("-inf")
    """When the check that last found it right, or made it, began."""
    asked_at: list[float] = field(default_factory=list)
    checking: threading.Lock = field(default_factory=threading.Lock)


class Shared(Generic[Value]):
    """This process's copies. Each is checked against the database before it is used, so processes can't disagree.

    Only a crowd is ever given a copy unchecked. Without one, whoever has just changed something sees the change.
    """

    _all: ClassVar[list["Shared[Any]"]] = []

    def __init__(self, most: int):
        self._all.append(self)
        self.most = most
        self._kept: OrderedDict[Hashable, _Kept[Value]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, refresh: Callable[[Value | None], Value | None]) -> Value | None:
        """`refresh` is given any copy. It gives that back if it still holds, a new one, or None to keep none."""
        now = time.monotonic()
        with self._lock:
            kept = self._kept[key] = self._kept.get(key) or _Kept()
            self._kept.move_to_end(key)
            if len(self._kept) > self.most:
                self._kept.popitem(last=False)
            kept.asked_at = [*kept.asked_at[1 - CROWD :], now]
            is_crowd = len(kept.asked_at) == CROWD and now - kept.asked_at[0] < 1
        age, value = now - kept.checked_at, kept.value
        if is_crowd and value is not None and age < (NEVER_OLDER if kept.checking.locked() else HELD_FOR):
            return value
        with kept.checking:
            if kept.value is None or kept.checked_at < now - HELD_FOR * is_crowd:
                began = time.monotonic()
                kept.value, kept.checked_at = refresh(kept.value), began
            return kept.value

    @classmethod
    def forget_everything(cls) -> None:
        for shared in cls._all:
            with shared._lock:
                shared._kept.clear()
