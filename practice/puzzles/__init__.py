"""Endings with a proven answer: the shipped sets, what makes one, and playing one."""
