"""The screens and dialogs. Each is built on `base.BaseScreen`, and `opening` leads from one to the next."""
