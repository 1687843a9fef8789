"""One question a .sql file."""
