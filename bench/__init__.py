"""Times Loeve beside its peers on the same seeded data. Start with bench/run."""
