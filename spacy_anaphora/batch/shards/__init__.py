"""Files as shards: each is resolved alone, here or on a Dask cluster, and only once.

Workers write into a scratch folder. Only the process that started the run moves their files into
place and records them, so a worker that dies, or repeats another's work, changes no output.
"""
