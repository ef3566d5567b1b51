"""Heavy work, which a serving worker hands to a child process and never imports.

A task is a function that takes the database first. It only reads: it runs at a low priority, and
must never hold a lock that scoring waits for.
"""
