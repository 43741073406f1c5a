"""Measures Tautline beside other engines."""
