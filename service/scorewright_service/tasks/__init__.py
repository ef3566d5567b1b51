"""Heavy work, which a serving worker hands to a child process and never imports.

A task is a function that takes the database first. It may run at a low priority, or be killed, so
it should never hold a lock that scoring waits for.
"""
