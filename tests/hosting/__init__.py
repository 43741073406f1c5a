"""Tests of rooms, roles and operating a server, through the two programs."""
