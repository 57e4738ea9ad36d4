"""A campaign: a folder with `campaign.toml`, prepared fights, and a session for each evening."""
