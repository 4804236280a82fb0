"""Working something out once for everybody who asks for it."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from .precedence import patiently

Value = TypeVar("Value")

CROWD = 20
"""So many asking for one thing within a second."""
HELD_FOR = 1.0
"""The seconds for which a crowd is given a copy without anybody checking it."""
NEVER_OLDER = 1.8
"""While one of them is checking it, the rest get the copy until it is this old, and then wait."""
PATIENCE = 0.4
"""Meanwhile the one who makes the new copy lets writes go first, for so many seconds at most."""


@dataclass
class _Kept(Generic[Value]):
    value: Value | None = None
    checked_at: float = float("-inf")
    """When the check that last found it right, or made it, began."""
    asked_at: deque[float] = field(default_factory=lambda: deque(maxlen=CROWD))
    checking: threading.Lock = field(default_factory=threading.Lock)

    def is_crowded(self, now: float) -> bool:
        return len(self.asked_at) == CROWD and now - self.asked_at[0] < 1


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

    def held(self, key: Hashable) -> Value | None:
        """The copy, if a crowd is asking for it and may have it unchecked."""
        kept, now = self._kept.get(key), time.monotonic()
        if kept is None or not kept.is_crowded(now):
            return None
        if now - kept.checked_at >= (NEVER_OLDER if kept.checking.locked() else HELD_FOR):
            return None
        if kept.value is not None:
            kept.asked_at.append(now)
        return kept.value

    def get(self, key: Hashable, refresh: Callable[[Value | None], Value | None]) -> Value | None:
        """`refresh` is given any copy. It gives that back if it still holds, a new one, or None to keep none."""
        if (value := self.held(key)) is not None:
            return value
        now = time.monotonic()
        with self._lock:
            kept = self._kept[key] = self._kept.get(key) or _Kept()
            self._kept.move_to_end(key)
            if len(self._kept) > self.most:
                self._kept.popitem(last=False)
        is_crowd = kept.is_crowded(now)
        kept.asked_at.append(now)
        with kept.checking:
            if kept.value is None or kept.checked_at < now - HELD_FOR * is_crowd:
                began = time.monotonic()
                with patiently(PATIENCE if is_crowd and began - kept.checked_at < NEVER_OLDER - PATIENCE else 0):
                    kept.value, kept.checked_at = refresh(kept.value), began
            return kept.value

    @classmethod
    def forget_everything(cls) -> None:
        for shared in cls._all:
            with shared._lock:
                shared._kept.clear()
