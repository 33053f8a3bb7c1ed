"""The workloads. Every module here is imported, and registers its rows with `@row`."""
