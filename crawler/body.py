"""Reads a response body within the size limit, however it is packed."""

import asyncio
import zlib
from contextlib import AsyncExitStack

import httpx

from .errors import Unavailable
from .settings import MEGABYTE, Settings

_LARGE = 4 * MEGABYTE


async def read_body(
    response: httpx.Response, headers: dict[str, str], settings: Settings, large: asyncio.Lock
) -> bytes:
    """Reads and unpacks a body. To bound memory, only the holder of `large` may grow a big one."""
    encoding = headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "", "gzip", "x-gzip", "deflate"):
        raise Unavailable(f"sent in an encoding that we did not ask for ({encoding})")
    if (announced := headers.get("content-length", "")).isdecimal():
        settings.check_size(int(announced))
    inflater = None if encoding in ("identity", "") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    pieces, size, received = [], 0, 0
    async with AsyncExitStack() as held:
        async for chunk in response.aiter_raw():
            received += len(chunk)
            while chunk:
                piece = inflater.decompress(chunk, MEGABYTE) if inflater else chunk
                chunk = inflater.unconsumed_tail if inflater and not inflater.eof else b""
                if size <= _LARGE < size + len(piece):
                    await held.enter_async_context(large)
                size += len(piece)
                settings.check_size(max(size, received))
                pieces.append(piece)
        if inflater and not inflater.eof:
            raise httpx.ReadError("the compressed body was cut off")
        return b"".join(pieces)
