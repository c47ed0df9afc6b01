"""What clients are shown: serializers, schemas and labels."""
