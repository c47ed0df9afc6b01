"""What any site needs. It knows nothing of cards, chips or people."""
