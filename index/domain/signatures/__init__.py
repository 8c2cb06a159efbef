"""Reads declarations, with one tokenizer and one normal form. It imports only from `domain`.

Pages show macros unexpanded, which parsers of C++ refuse, so all of this works on tokens.
"""
