"""The time, and what finds and takes the steps that are due."""
