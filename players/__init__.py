"""Profiles, following, invitations and personal data: whatever about a person needs several apps."""
