"""How much the server takes on. The command reads its defaults here, so this imports nothing."""

BODY_MEGABYTES = 4.0
QUEUED_CHARACTERS = 1_000_000
TEXTS = 10_000  # in one request
EXPLAINED_CHARACTERS = 20_000
UPLOAD_SECONDS = 60
