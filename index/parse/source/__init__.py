"""Reads C and C++ source: the listings of a site's headers, and what a compiler makes of them.

A crawl takes every `#if` branch and expands nothing, since it stores only what is written there
(`directives`). `compat` needs what a compiler would see (`compiler_output`, `interface`).

It may import `parse.html.declarations` and `domain`.
"""
