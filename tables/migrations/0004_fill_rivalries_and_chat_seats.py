from django.db import migrations

SEATS_OF_LINES = """
    UPDATE tables_chatline SET seat = (
        SELECT MIN(number) FROM tables_seat
        WHERE table_id = tables_chatline.table_id AND user_id = tables_chatline.author_id
    )
"""
RIVALRIES = """
    INSERT INTO tables_rivalry (rating_id, opponent, week, sessions)
    SELECT DISTINCT own.rating_id, theirs.user_id, 0, 0
    FROM tables_ratingchange own
        JOIN tables_ratingchange other ON other.table_id = own.table_id AND other.rating_id <> own.rating_id
        JOIN tables_rating theirs ON theirs.id = other.rating_id
"""
OPPONENTS = (
    "UPDATE tables_rating SET opponents = (SELECT COUNT(*) FROM tables_rivalry WHERE rating_id = tables_rating.id)"
)


class Migration(migrations.Migration):
    dependencies = [("tables", "0003_rivalries_and_renaming")]

    operations = [migrations.RunSQL([SEATS_OF_LINES, RIVALRIES, OPPONENTS], ["DELETE FROM tables_rivalry"])]
