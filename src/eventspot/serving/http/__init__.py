"""The server behind `eventspot serve`, and its page."""
