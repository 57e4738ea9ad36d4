"""Dialogs and menus, which open over another screen."""
