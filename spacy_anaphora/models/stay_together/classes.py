"""A mention's own classes. Each kind of non-referring expression has a column, from NR on."""

NO, DN, NR = range(3)
