"""Users, guests and sign-up."""
