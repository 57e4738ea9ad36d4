"""The released name for `weapons`."""

from tracker.rules.common.weapons import *  # noqa: F403
from tracker.rules.common.weapons import weapon_actions as hand_actions  # noqa: F401
