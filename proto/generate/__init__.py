"""Derives code, the schema and the manual's tables from the options in the .proto files."""
