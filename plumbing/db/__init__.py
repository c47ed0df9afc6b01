"""Helpers for SQLite and PostgreSQL."""
