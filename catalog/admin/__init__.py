"""Staff authentication and background jobs, which the staff pages use.

It is apart from `web`, so that `catalog passwd` and a job's process start without Flask.
"""
