"""Campaigns, with no screen. A campaign is known by its folder's path."""
