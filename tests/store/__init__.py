"""Tests of the data folder, through the two programs."""
