"""Reads declarations: one tokenizer, and one normal form for a type and for a signature.

Pages show macros unexpanded, which parsers of C++ refuse, so all of this works on tokens.
"""
