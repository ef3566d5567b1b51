"""Heavy work, which a serving worker hands to a child process: see `runtime.child`.

A task is a function that takes the database first. It may run at a low priority, or be killed, so
it should never hold a lock that scoring waits for. A serving worker imports the task's module, so
training, plotting and Polars code is imported inside the function.
"""
