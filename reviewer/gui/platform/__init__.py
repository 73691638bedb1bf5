"""Threads, processes, memory and the user's preferences."""
