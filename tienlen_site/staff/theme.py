UNFOLD = {"SITE_TITLE": "Tiến Lên staff"}
