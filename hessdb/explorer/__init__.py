"""The explorer: the commands' answers as pages in a browser."""
