"""A keep-alive HTTP client that is light enough for thousands to share the machine with the server."""

import asyncio
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    body: bytes
    cookies: list[str]


class Connection:
    """To this machine only."""

    def __init__(self, port: int, **headers: str):
        self.port, self.headers = port, {"Host": "localhost", "Accept-Encoding": "gzip", **headers}
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, body: bytes | None = None) -> Answer:
        if self._streams is None or self._streams[0].at_eof():
            self._streams = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self._streams
        headers = self.headers if body is None else {**self.headers, "Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\n{lines}\r\n".encode() + (body or b""))
        first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        got = {name.lower(): value for name, _colon, value in (line.partition(": ") for line in rest)}
        content = await reader.readexactly(int(got.get("content-length", 0)))
        cookies = [line.partition(": ")[2].strip() for line in rest if line.lower().startswith("set-cookie")]
        return Answer(int(first.split()[1]), got, content, cookies)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
