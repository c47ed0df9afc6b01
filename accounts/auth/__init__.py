"""Who is calling: passwords, sessions, tokens and allauth's adapter."""
