"""The app. Pages are plain Python that takes keys and gives lines; `app` and `canvas` join them to Textual."""
