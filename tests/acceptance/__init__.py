"""Checks a program that speaks `simulate` against answers known from mechanics."""
