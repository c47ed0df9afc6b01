"""The version-checked store, and the rows and chips that follow a state."""
