"""The manoeuvres that are not attacks."""


def only_in_the_menu(_: object) -> bool:
    """The `shown` of an action that is too rare for a place in the action bar."""
    return False
