"""The detector behind other doors: HTTP, Ray and spaCy."""
