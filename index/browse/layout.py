"""Lays graphs out in another process: Graphviz holds the GIL, and can run for a long time."""

import asyncio
import re
import sys
from contextlib import suppress

_SECONDS = 10
_REMEMBERED = 64
_PROGRAM = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot"))
"""
_drawn: dict[str, str] = {}


async def lay_out(dot: str) -> str | None:
    """Returns the <svg> element, or None if Graphviz fails or takes too long."""
    if dot not in _drawn and (svg := await _run_graphviz(dot)):
        if len(_drawn) >= _REMEMBERED:
            del _drawn[next(iter(_drawn))]
        _drawn[dot] = svg
    return _drawn.get(dot)


async def _run_graphviz(dot: str) -> str | None:
    pipe = asyncio.subprocess.PIPE
    # -P: a module in the current folder must not be imported in place of the library.
    command = sys.executable, "-P", "-c", _PROGRAM
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        output, _ = await asyncio.wait_for(process.communicate(dot.encode()), _SECONDS)
    except TimeoutError:
        return None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    svg = output.decode(errors="replace")
    if process.returncode or "<svg" not in svg:
        return None
    # Titles and comments hold only our node numbers, and most ids would clash between graphs.
    return re.sub(
        r'<title>[^<]*</title>|<!--.*?-->|(?<=<g) id="(?:a_[^"]*|[^"]*(?<!opened))"',
        "",
        svg[svg.index("<svg") :],
    )
