"""What clients are shown: serializers, schemas, labels and the messages of refusals."""
