"""SPLICE's experiment: does a resolver gain from singletons that a classifier added?

`corpora` prepares the data, and the configs `splice*.cfg` train on it. A `system` is tuned and run
on each part; `report` compares the systems, and `oracle` and `plot` show what better mentions give.
"""

__all__: list[str] = []
