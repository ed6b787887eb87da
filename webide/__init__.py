"""A local-first AI IDE. The public interface is the `webide` command; every module is internal."""
