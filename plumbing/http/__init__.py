"""Middleware, and helpers for views."""
