"""Who is staff, and how does their long work run in another process?

The staff pages stand on this. It is apart from `web`, so that `catalog passwd` and a job's
process start without Flask.
"""
