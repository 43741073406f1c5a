"""Servers that share a database."""
